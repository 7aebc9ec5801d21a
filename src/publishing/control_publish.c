#include "publishing/control_publish.h"

#include "base/clock.h"
#include "publishing/control_access.h"
#include "store/catalog_identity.h"
#include "store/page_revision.h"

/* A replica that loses a part to a sweep starts again, so they are rare. */
enum { SWEEP_SECONDS = 30 };

typedef struct edition {
    const control_order *order;
    json_object *earlier; /* NULL unless this data folder published it */
    json_object *head;
    json_object *keys;
    control_draft draft;
} edition;

static json_object *begin_group(edition *self, const char *name)
{
    json_object *group = json_add_object(self->head, name);

    self->draft.parts = json_add_object(group, "parts");
    return group;
}

static void keep_member(edition *self, const char *name)
{
    json_object_object_add(self->head, name, json_object_get(json_member(self->earlier, name)));
}

static void write_pages(edition *self)
{
    json_object *before = json_member(self->earlier, "pages");
    catalog *target = self->order->target;
    int64_t revision;

    if (!control_draft_holds(&self->draft, page_revision_read(&revision, target, self->draft.err)))
        return;
    if (before != NULL && json_member_integer(before, "revision") == revision) {
        keep_member(self, "pages");
        return;
    }
    json_set_integer(begin_group(self, "pages"), "revision", revision);
    control_pages_write(&self->draft, target);
}

/* A server sends its views a little later, so a command may have sent the next one first. */
static bool is_overtaken(const held_view *held, json_object *published)
{
    int64_t caught_up_at = json_member_integer(published, "caught_up_at");

    return held->caught_up_at < caught_up_at && caught_up_at <= clock_now_in_microseconds();
}

static void write_view(edition *self)
{
    const control_order *order = self->order;
    json_object *before = json_member(self->earlier, "view");
    const char *keys_part = control_head_part(self->head, "access", "keys");
    json_object *name = order->held != NULL ? control_view_name(order->held, keys_part) : NULL;
    control_memory once = {0};
    control_memory *kept = order->kept != NULL ? order->kept : &once;

    if (name == NULL || json_object_equal(name, json_member(before, "name")) ||
        is_overtaken(order->held, before)) {
        keep_member(self, "view");
        json_object_put(name);
        return;
    }

    json_object *group = begin_group(self, "view");

    json_object_object_add(group, "name", name);
    json_set_integer(group, "caught_up_at", order->held->caught_up_at);
    json_set_integer(group, "offers", (int64_t)order->held->source->embedded->offer_count);
    control_view_write(&self->draft, kept, order->target, order->held);
    if (!order->held->source->release.schema.is_records)
        control_trees_write(&self->draft, kept, order->held, self->keys);
    control_memory_free(&once);
}

static void write_groups(edition *self)
{
    catalog *target = self->order->target;

    control_head_list_parts(&self->draft.stored, self->earlier);
    if (!control_draft_holds(&self->draft, database_begin_reading(target->db, self->draft.err)))
        return;
    begin_group(self, "access");
    self->keys = control_access_write(&self->draft, self->order->data_folder, target);
    if (self->draft.outcome == STATUS_OK)
        write_pages(self);
    database_end_reading(target->db);
    if (self->draft.outcome == STATUS_OK)
        write_view(self);
}

static bool has_news(const edition *self)
{
    json_object_object_foreach (self->head, name, value) {
        if (!json_object_equal(value, json_member(self->earlier, name)))
            return true;
    }
    return false;
}

/* The earlier head's parts stay, for replicas that are still reading them. */
static status switch_to(edition *self, json_object *found, error *err)
{
    int64_t now = clock_now();
    int64_t swept_at = found != NULL ? json_member_integer(found, "swept_at") : now;
    bool sweeps = now >= swept_at + SWEEP_SECONDS || now < swept_at;
    error ignored; /* the next sweep takes what this one left */

    json_set_integer(self->head, "swept_at", sweeps ? now : swept_at);
    json_set_integer(
        self->head, "edition",
        MAXIMUM(clock_now_in_microseconds(), json_member_integer(found, "edition") + 1));

    status result = control_head_write(&self->order->index, self->head, found == NULL, err);

    if (result == STATUS_OK && sweeps)
        (void)control_index_sweep(&self->order->index, &self->draft.stored, &ignored);
    return result;
}

static status publish_over(const control_order *order, json_object *found, error *err)
{
    int64_t lineage = (int64_t)catalog_lineage(order->target);
    int64_t format = json_member_integer(found, "format");
    bool is_own = json_member_integer(found, "lineage") == lineage && format == CONTROL_FORMAT;

    if (format > CONTROL_FORMAT)
        return error_set(err, STATUS_TOO_NEW,
                         "%s" CONTROL_ENDING " has format %" PRId64 ", and this Aisle writes %d; "
                         "upgrade Aisle, or delete that index and run `aisle publish`",
                         cluster_settings_of(order->index.remote)->alias, format, CONTROL_FORMAT);
    if (order->held == NULL && !is_own)
        return error_set(
            err, found == NULL ? STATUS_NOT_FOUND : STATUS_CONFLICT,
            "this data folder has published nothing for replicas; run `aisle publish`");

    edition next = {order, is_own ? found : NULL, json_object_new_object(),
                    .draft = {&order->index, .err = err}};

    json_set_integer(next.head, "format", CONTROL_FORMAT);
    json_set_string(next.head, "catalog", order->target->name);
    json_set_integer(next.head, "lineage", lineage);
    if (found != NULL || control_draft_holds(&next.draft, control_index_create(&order->index, err)))
        write_groups(&next);

    status result = next.draft.outcome;

    if (result == STATUS_OK && (order->has_new_offers || has_news(&next)))
        result = switch_to(&next, found, err);
    string_table_free(&next.draft.stored);
    json_object_put(next.keys);
    json_object_put(next.head);
    return result;
}

status control_publish(const control_order *order, error *err)
{
    char *folder = string_format("%s/control", order->target->folder);
    json_object *found = NULL;
    folder_lock lock = {0};
    status result;

    if ((result = files_make_folder(folder, err)) == STATUS_OK &&
        (result = folder_lock_take(&lock, folder, LOCK_EXCLUSIVE, err)) == STATUS_OK &&
        (result = control_head_read(&found, &order->index, err)) == STATUS_OK)
        result = publish_over(order, found, err);
    folder_lock_release(&lock);
    json_object_put(found);
    free(folder);
    return result;
}
