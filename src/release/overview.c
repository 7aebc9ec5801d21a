#include "index/embedded.h"
#include "publishing/published_state.h"
#include "release/source_config.h"
#include "release/source_state.h"
#include "release/sources.h"
#include "search/view.h"

static void describe_release(json_object *report, const catalog *target, const view *now)
{
    const manifest *live = &now->release;
    const generation *index = embedded_generation(now->embedded);
    change_counts unmerged = change_tail_counts(now->offers->tail);
    generation_totals totals =
        now->position > live->folded_at ? generation_count(index) : index->totals;
    slice fields = slice_of(live->products_by);
    size_t deleted = 0;

    json_set_string(report, "catalog", target->name);
    json_set_string(report, "kind", live->schema.is_records ? "records" : "offers");
    json_set_string(report, "language", live->language);
    if (live->currency != CURRENCY_XXX)
        json_set_string(report, "currency", currency_name(live->currency).letters);

    json_object *products_by = json_add_array(report, "products_by");

    for (slice name; slice_split(&name, &fields, ',');)
        json_object_array_add(products_by, json_new_slice(name));
    json_set_integer(report, "release", live->release);
    json_set_time(report, "released_at", live->created_at);
    json_set_integer(report, "offers", (int64_t)totals.offers);
    json_set_integer(report, "products", (int64_t)totals.products);
    json_set_integer(report, "disk_bytes", (int64_t)files_size(target->folder));
    for (size_t i = 0; i < index->count; i++)
        deleted += index->parts[i].segment->count - index->parts[i].live_count;

    json_object *of_index = json_add_object(report, "index");

    json_set_integer(of_index, "segments", (int64_t)index->count);
    json_set_integer(of_index, "deleted", (int64_t)deleted);
    json_set_integer(of_index, "unmerged", (int64_t)(unmerged.replacements + unmerged.patches));
}

static void describe_cluster(json_object *report, catalog *target, const view *live)
{
    json_object *published = published_state_report(target, live);

    if (published != NULL)
        json_object_object_add(report, "cluster", published);
}

static bool has_live_source(json_object *states)
{
    json_object_object_foreach (states, name, state) {
        (void)name;
        if (source_config_is_live(json_member(state, "settings")))
            return true;
    }
    return false;
}

static status describe(json_object *report, catalog *target, error *err)
{
    json_object *states = NULL;
    view *live = NULL;
    int64_t release;
    status result = manifest_live_release(&release, target, err);

    if (result == STATUS_OK && release > 0)
        result = view_open(&live, target, VIEW_LIVE, NULL, err);
    if (result == STATUS_OK)
        result = source_states_load(&states, target, live != NULL ? live->release.release : 0, err);
    if (result == STATUS_OK && live != NULL) {
        describe_release(report, target, live);
        describe_cluster(report, target, live);
        source_states_count(states, live);
    } else if (result == STATUS_OK && has_live_source(states)) {
        /* Its state tells why there are no offers yet. */
        json_set_string(report, "catalog", target->name);
        json_set_string(report, "release", NULL);
        json_set_integer(report, "offers", 0);
    } else if (result == STATUS_OK) {
        result = catalog_empty(target, err);
    }
    if (result == STATUS_OK)
        sources_describe_all(json_add_array(report, "sources"), states, target);
    json_object_put(states);
    view_release(live);
    return result;
}

status overview_run(json_object **report, const catalog_address *address, error *err)
{
    catalog *target;
    status result;

    *report = json_object_new_object();
    if ((result = catalog_open(&target, address->data_folder, slice_of(address->name),
                               CATALOG_EXISTING, err)) == STATUS_OK)
        result = describe(*report, target, err);
    if (result != STATUS_OK) {
        json_object_put(*report);
        *report = NULL;
    }
    catalog_close(target);
    return result;
}
