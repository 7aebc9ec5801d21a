#include "publishing/index_launch.h"

#include "base/clock.h"

#include <inttypes.h>
#include <stdio.h>

/* Changes may never stop coming. Those that the last of these views lacks follow the swap. */
enum { FRESH_VIEWS = 2, MOST_COMPARISONS = 5 };

/* A view that needs another layout is left for another build. */
static status take_live_view(build_site *site, error *err)
{
    build_report *report = site->report;
    view *live;
    status result = view_open(&live, site->order->target, VIEW_LIVE, report->published, err);

    if (result == STATUS_OK && layout_fits(site->layout, &live->release, live->prices)) {
        view *older = report->published;

        report->published = live;
        report->priced_at = clock_now();
        live = older;
    }
    view_release(live);
    return result;
}

/* The comparison that finds nothing to write is the proof. */
static status catch_up(build_site *site, error *err)
{
    for (int round = 0; round < MOST_COMPARISONS; round++) {
        repair_report found = {0};
        status result = round < FRESH_VIEWS ? take_live_view(site, err) : STATUS_OK;

        if (result == STATUS_OK)
            result = build_site_repair(&found, site, NULL, err);
        if (result != STATUS_OK || found.differing_shares == 0)
            return result;
    }
    return error_set(
        err, STATUS_SYSTEM,
        "the index %s keeps differing from the catalog, though the cluster takes every "
        "write; see that nothing else writes to it, and run `aisle publish --full`",
        site->report->index);
}

static status verify_count(const build_site *site, error *err)
{
    const build_report *report = site->report;
    index_address address = build_site_address(site, site->entrance);
    uint64_t offers = report->published->engine->offer_count;
    index_census held;
    status result = index_count(&held, &address, 0, SHARE_COUNT, err);

    if (result != STATUS_OK || (held.products == report->products && held.offers == offers))
        return result;
    return error_set(err, STATUS_SYSTEM,
                     "the index %s has %" PRIu64 " offers of %" PRIu64 " products, and should have "
                     "%" PRIu64 " of %" PRIu64 "; run `aisle publish --full`",
                     report->index, held.offers, held.products, offers, report->products);
}

static status swap(build_site *site, const index_address *address, error *err)
{
    build_report *report = site->report;

    /* Hours may have passed since the last look. */
    status result = build_site_list(site, err);

    if (result != STATUS_OK)
        return result;
    if (site->listed.live != NULL)
        (void)snprintf(report->previous, sizeof report->previous, "%s", site->listed.live->name);
    return index_go_live(address, &site->listed, err);
}

void index_prune(build_site *site)
{
    const index_list *listed = &site->listed;
    bool has_chosen = site->layout != NULL;
    int64_t room = cluster_settings_of(site->order->destination)->keep_indexes - has_chosen -
                   (listed->live != NULL && listed->live->is_ours);
    error ignored;

    for (size_t i = 0; i < listed->count; i++) {
        const listed_index *index = &listed->items[i];
        index_address address = build_site_address(site, index->name);

        if (!index->is_ours || index->is_live ||
            (has_chosen && strcmp(index->name, site->report->index) == 0))
            continue;
        if ((index->is_loading || room-- <= 0) && index_delete(&address, &ignored) == STATUS_OK)
            site->report->pruned++;
    }
}

status index_launch(build_site *site, error *err)
{
    const progress *reporter = site->order->reporter;
    index_address address = build_site_address(site, site->report->index);
    status result;

    progress_report(reporter, "Making replicas", 0, 0);
    if ((result = index_end_loading(&address, err)) != STATUS_OK)
        return result;
    progress_report(reporter, "Verifying the index", 0, 0);
    if ((result = catch_up(site, err)) != STATUS_OK ||
        (result = verify_count(site, err)) != STATUS_OK)
        return result;
    progress_report(reporter, "Warming up", 0, 0);
    if ((result = index_warm(&address, err)) == STATUS_OK &&
        (result = swap(site, &address, err)) == STATUS_OK)
        index_prune(site);
    return result;
}
