#include "api/backend.h"

#include "base/clock.h"
#include "base/heap.h"
#include "events/event_service.h"

status backend_open(backend *out, const char *data_folder, http_logger log, error *err)
{
    *out = (backend){.data_folder = data_folder, .log = log};
    heap_limit_hoarding();

    status result = search_service_open(&out->service, data_folder, err);

    if (result == STATUS_OK) {
        out->writers = change_writers_new(out->service, data_folder, log);
        out->desk = write_desk_new(out->writers, data_folder);
        out->events = event_service_new(out->service, data_folder);
        out->settings = api_settings_new(data_folder, log);
        out->environment = slice_of(getenv(ENVIRONMENT_VARIABLE));
        out->gate = gate_new(data_folder, out->settings);
        out->slow_calls = slow_lane_new();
    }
    return result;
}

void backend_close(backend *self)
{
    cluster_followers_stop(self->clusters);
    caching_stop(&self->caches);
    slow_lane_free(self->slow_calls);
    gate_free(self->gate);
    api_settings_free(self->settings);
    event_service_free(self->events);
    write_desk_free(self->desk);
    change_writers_free(self->writers);
    search_service_close(self->service);
}

static void wait_for_cluster(void *clusters, slice catalog_name)
{
    cluster_followers_wait(clusters, catalog_name, CLUSTER_WAIT_OFFERS);
}

status backend_follow_clusters(backend *self, error *err)
{
    const follower_options options = {self->data_folder, self->service, .log = self->log};
    status result = cluster_followers_start(&self->clusters, &options, err);

    change_writers_set_waiter(self->writers, wait_for_cluster, self->clusters);
    return result;
}

status backend_refresh(const backend *self, error *err)
{
    /* The settings come first, so that a catalog closes before its next release is shown. */
    status of_gate = gate_refresh(self->gate, err);
    status of_settings = api_settings_refresh(self->settings, err);
    status of_releases = search_service_refresh(self->service, clock_now(), err);

    if (of_settings != STATUS_OK)
        return of_settings;
    return of_releases != STATUS_OK ? of_releases : of_gate;
}

void backend_catch_up(const void *self)
{
    error ignored;

    (void)backend_refresh(self, &ignored);
}
