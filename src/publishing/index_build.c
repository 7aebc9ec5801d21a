#include "publishing/index_build.h"

#include "publishing/index_launch.h"

enum { MOST_KEPT_TRIED = 3, MOST_LOST_INDEXES = 2 };

static void forget_choice(build_site *site)
{
    layout_release(site->layout);
    site->layout = NULL;
}

/* One that cannot be compared, as for want of a shard, is no better than one that differs. */
static void try_kept_indexes(build_site *site)
{
    size_t tried = 0;

    for (size_t i = 0; i < site->listed.count && tried < MOST_KEPT_TRIED; i++) {
        const listed_index *index = &site->listed.items[i];
        index_address address = build_site_address(site, index->name);
        repair_report compared;
        bool is_broken;
        error ignored;

        if (index->is_live || index->is_loading || !build_site_suits(site, index) ||
            index_is_broken(&is_broken, &address, &ignored) != STATUS_OK || is_broken)
            continue;
        tried++;
        build_site_choose(site, index);
        if (build_site_compare(&compared, site, &ignored) == STATUS_OK &&
            !repair_is_large(&compared))
            return;
        forget_choice(site);
    }
}

static status build(build_site *site, error *err)
{
    status result = STATUS_OK;

    if (!site->order->starts_afresh) {
        try_kept_indexes(site);
        site->report->is_resumed = site->layout != NULL;
        if (site->layout != NULL)
            return index_launch(site, err);
        result = build_site_join(site, err);
    }
    if (result == STATUS_OK && site->layout == NULL) {
        index_prune(site);
        result = build_site_create(site, err);
    }
    if (result == STATUS_OK)
        result = build_site_fill(site, 0, SHARE_COUNT, err);
    return result == STATUS_OK ? index_launch(site, err) : result;
}

/* While an index is loading, a node that dies takes the only copy of its shards along. */
static bool has_lost_a_shard(build_site *site)
{
    index_address address = build_site_address(site, site->report->index);
    bool is_broken = false;
    error ignored;

    return site->layout != NULL && index_is_broken(&is_broken, &address, &ignored) == STATUS_OK &&
           is_broken;
}

status index_build_run(build_report *out, const build_order *order, error *err)
{
    build_site site;
    status result = build_site_open(&site, out, order, err);

    for (int lost = 0; result == STATUS_OK; lost++) {
        result = build(&site, err);
        if (result != STATUS_UNAVAILABLE || lost == MOST_LOST_INDEXES || !has_lost_a_shard(&site))
            break;
        forget_choice(&site);
        result = build_site_list(&site, err);
    }
    return build_site_close(&site, result);
}

json_object *build_report_json(const build_report *report)
{
    json_object *made = json_object_new_object();

    json_set_string(made, "action", report->was_published ? "none" : "built");
    json_set_string(made, "index", report->index);
    json_set_string(made, "previous", report->previous[0] != '\0' ? report->previous : NULL);
    json_set_integer(made, "release", report->published->release.release);
    if (report->was_published)
        return made;
    json_set_boolean(made, "resumed", report->is_resumed);
    json_set_integer(made, "products", (int64_t)report->products);
    json_set_integer(made, "offers", (int64_t)report->offers);
    json_set_integer(made, "written", (int64_t)report->sent.written);
    json_set_integer(made, "superseded", (int64_t)report->sent.superseded);
    json_set_integer(made, "retried", (int64_t)report->sent.retried);
    json_set_integer(made, "requests", (int64_t)report->sent.requests);
    json_set_integer(made, "bytes", (int64_t)report->sent.bytes);
    json_set_integer(made, "pruned", (int64_t)report->pruned);
    return made;
}
