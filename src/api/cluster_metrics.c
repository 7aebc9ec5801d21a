#include "api/cluster_metrics.h"

#include "base/clock.h"
#include "publishing/published_state.h"
#include "search/reading.h"

static void add_state(scrape *out, const published_state *state, const view *live)
{
    size_t labels = out->labels.length;

    scrape_add_seconds(out, "cluster_lag_seconds", "How long the cluster has lacked a change.",
                       published_state_lag(state, live->cluster, live));
    scrape_add(out, "cluster_failing", "1 if the last attempt to update it failed.",
               state->outcome != STATUS_OK && state->outcome != STATUS_FORBIDDEN);
    scrape_add(out, "cluster_last_error_timestamp_seconds", "When one last failed, or zero.",
               state->failed_at / MICROSECONDS_PER_SECOND);
    scrape_add(out, "cluster_written_total", "Products that any process has written to it.",
               state->written);
    if (state->index[0] == '\0')
        return;
    scrape_label(out, "index", state->index);
    scrape_add(out, "cluster_index_info", "The index that has the alias.", 1);
    out->labels.length = labels;
}

void cluster_metrics_write(scrape *out, search_service *service, const catalog *target)
{
    const slice name = slice_of(target->name);
    served_catalog *served;
    error unserved;

    if (search_service_stamp(service, name) == 0 ||
        search_service_catalog(&served, service, name, &unserved) != STATUS_OK)
        return;

    view *live = served_catalog_live(served);
    published_state state;

    if (live->cluster != NULL) {
        published_state_load(&state, NULL, target);
        add_state(out, &state, live);
    }
    view_release(live);
}
