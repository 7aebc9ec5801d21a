#include "api/backend.h"

#include "base/clock.h"

status backend_open(backend *out, const char *data_folder, http_logger log, error *err)
{
    *out = (backend){.data_folder = data_folder, .log = log};

    status result = search_service_open(&out->service, data_folder, err);

    if (result == STATUS_OK) {
        out->writers = change_writers_new(out->service, data_folder);
        out->desk = write_desk_new(out->writers, data_folder);
        out->gate = gate_new(data_folder);
        out->shaper = shaper_new(data_folder);
        out->slow_calls = slow_lane_new();
    }
    return result;
}

void backend_close(backend *self)
{
    caching_stop(&self->caches);
    slow_lane_free(self->slow_calls);
    shaper_free(self->shaper);
    gate_free(self->gate);
    write_desk_free(self->desk);
    change_writers_free(self->writers);
    search_service_close(self->service);
}

status backend_refresh(const backend *self, error *err)
{
    /* The gate comes first, so that a catalog closes before its next release is shown. */
    status of_gate = gate_refresh(self->gate, err);
    status of_shapes = shaper_refresh(self->shaper, err);
    status of_releases = search_service_refresh(self->service, clock_now(), err);

    if (of_shapes != STATUS_OK)
        return of_shapes;
    return of_releases != STATUS_OK ? of_releases : of_gate;
}
