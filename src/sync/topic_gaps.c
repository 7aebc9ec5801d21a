#include "sync/topic_gaps.h"

#include "model/offer_copy.h"
#include "sync/connect_values.h"

typedef struct filling {
    live_run *run;
    arena pool;
    VECTOR(const char *) columns;
    VECTOR(field) fields; /* that those columns give */
    VECTOR(attribute) attributes;
} filling;

const char *topic_row_first_gap(json_object *row)
{
    json_object_object_foreach (row, name, value) {
        if (connect_is_unavailable(value))
            return name;
    }
    return NULL;
}

static status refuse(const filling *self, const char *reason, error *err)
{
    return error_set(err, STATUS_INVALID,
                     "PostgreSQL left the column %.*s out, as it is long and did not change, and "
                     "%s; run ALTER TABLE ... REPLICA IDENTITY FULL, and update the row again",
                     SLICE_ARGUMENTS(slice_excerpt(slice_of(self->columns.items[0]))), reason);
}

static status read_marked(offer *out, bool *is_kept, filling *self, json_object *row,
                          const char *mark, error *err)
{
    for (size_t i = 0; i < self->columns.count; i++)
        json_set_string(row, self->columns.items[i], mark);

    status result = live_run_read_json(out, is_kept, self->run, row, err);

    if (result == STATUS_OK)
        *out = *offer_copy(out, &self->pool);
    return result;
}

static void note_field(void *context, field which)
{
    filling *self = context;

    VECTOR_PUSH(&self->fields, which);
}

static bool mentions(json_object *setting, slice name, const char *after, arena *pool)
{
    return setting != NULL &&
           strcasestr(json_text(setting).data,
                      arena_printf(pool, "%.*s%s", SLICE_ARGUMENTS(name), after)) != NULL;
}

/* A mark cannot show what a rule, or a path into a JSON column, would make of the true value. */
static bool needs_true_values(filling *self)
{
    json_object *map = json_member(live_run_settings(self->run), "map");
    json_object *rules = json_member(live_run_settings(self->run), "rules");

    for (size_t i = 0; i < self->columns.count; i++) {
        slice column = slice_of(self->columns.items[i]);

        if (mentions(map, column, ".", &self->pool) || mentions(rules, column, "", &self->pool) ||
            slice_is_ignoring_case(column, "attributes"))
            return true;
    }
    for (size_t i = 0; i < self->fields.count; i++) {
        if (mentions(rules, self->fields.items[i].name, "", &self->pool))
            return true;
    }
    return false;
}

/* A JSON column gives nested names. */
static bool is_from_gap(const filling *self, slice name)
{
    for (size_t i = 0; i < self->fields.count; i++) {
        field which = self->fields.items[i];

        if (which.id == FIELD_ATTRIBUTE && slice_starts_with(name, which.name) &&
            (name.length == which.name.length || name.data[which.name.length] == '.'))
            return true;
    }
    return false;
}

static void take_attributes(offer *out, filling *self, const offer *stored)
{
    for (size_t new = 0, old = 0; new < out->attribute_count || old < stored->attribute_count;) {
        bool is_old = new == out->attribute_count ||
                      (old < stored->attribute_count &&
                       slice_compare(stored->attributes[old].name, out->attributes[new].name) < 0);
        attribute next = is_old ? stored->attributes[old++] : out->attributes[new ++];

        if (is_from_gap(self, next.name) == is_old)
            VECTOR_PUSH(&self->attributes, next);
    }
    out->attributes = self->attributes.items;
    out->attribute_count = self->attributes.count;
}

static bool take_field(offer *out, const offer *stored, field_id id)
{
    static const struct {
        size_t offset;
        size_t size;
    } places[FIELD_ATTRIBUTE] = {
        [FIELD_GROUP_ID] = {offsetof(offer, group_id), sizeof(slice)},
        [FIELD_TITLE] = {offsetof(offer, title), sizeof(slice)},
        [FIELD_DESCRIPTION] = {offsetof(offer, description), sizeof(slice)},
        [FIELD_BRAND] = {offsetof(offer, brand), sizeof(slice)},
        [FIELD_CATEGORIES] = {offsetof(offer, categories), sizeof(slice_list)},
        [FIELD_SKU] = {offsetof(offer, sku), sizeof(slice)},
        [FIELD_MPN] = {offsetof(offer, mpn), sizeof(slice)},
        [FIELD_LINK] = {offsetof(offer, link), sizeof(slice)},
        [FIELD_IMAGES] = {offsetof(offer, images), sizeof(slice_list)},
        [FIELD_RELATED] = {offsetof(offer, related), sizeof(slice_list)},
    };

    if (id == FIELD_ATTRIBUTE)
        return true;
    memcpy((char *)out + places[id].offset, (const char *)stored + places[id].offset,
           places[id].size);
    return places[id].size > 0;
}

static status put_filled(filling *self, offer *item, int64_t version, error *err)
{
    offer_reader *reader = offer_reader_new();
    view *current;
    offer stored;
    status result = live_run_view(&current, self->run, err);

    if (result == STATUS_OK)
        result = current == NULL
                     ? STATUS_NOT_FOUND
                     : view_read_offer(&stored, current, reader,
                                       slice_of(live_run_source(self->run)), item->id, err);
    if (result == STATUS_NOT_FOUND)
        result = refuse(self, "there is no stored offer to take it from", err);
    for (size_t i = 0; result == STATUS_OK && i < self->fields.count; i++) {
        if (!take_field(item, &stored, self->fields.items[i].id))
            result = refuse(self, "what it gives cannot be taken from the stored offer", err);
    }
    if (result == STATUS_OK) {
        take_attributes(item, self, &stored);
        live_run_put(self->run, item, version);
    }
    offer_reader_free(reader);
    view_release(current);
    return result;
}

/* The fields that a column gives are those that differ when it is given two different marks. */
static status fill(filling *self, json_object *row, int64_t version, error *err)
{
    offer item;
    offer other;
    bool is_kept;
    status result = read_marked(&other, &is_kept, self, row, "https://gap.invalid/a", err);

    if (result == STATUS_OK)
        result = read_marked(&item, &is_kept, self, row, "https://gap.invalid/b", err);
    if (result != STATUS_OK)
        return result;
    offer_visit_differences(&item, &other, note_field, self);
    if (needs_true_values(self) || !slice_equals(item.id, other.id))
        return refuse(self, "the source's `map` or `rules` need it", err);
    if (is_kept)
        return put_filled(self, &item, version, err);
    live_run_delete(self->run, item.id, version);
    return STATUS_OK;
}

status topic_row_put_with_gaps(live_run *run, json_object *row, int64_t version, error *err)
{
    filling self = {.run = run};

    json_object_object_foreach (row, name, value) {
        if (connect_is_unavailable(value))
            VECTOR_PUSH(&self.columns, name);
    }
    ASSERT(self.columns.count > 0);

    status result = fill(&self, row, version, err);

    free(self.columns.items);
    free(self.fields.items);
    free(self.attributes.items);
    arena_free(&self.pool);
    return result;
}
