#include "api/readiness.h"

#include "api/replica_routes.h"
#include "jobs/catalog_finder.h"
#include "search/reading.h"

typedef struct inspection {
    search_service *service;
    size_t served;
    size_t broken;
} inspection;

static void inspect(void *context, const char *name)
{
    inspection *self = context;
    served_catalog *opened;
    error unused;
    status result = search_service_catalog(&opened, self->service, slice_of(name), &unused);

    self->served += result == STATUS_OK;
    self->broken += result != STATUS_OK && result != STATUS_NOT_FOUND;
}

status answer_readiness(http_reply *reply, const route_call *call, error *err)
{
    inspection found = {.service = call->backend->service};
    catalog_finder finder = {0};

    if (call->backend->operation->is_draining)
        return error_set(err, STATUS_UNAVAILABLE, "the server is stopping; use another");
    if (call->backend->replica != NULL)
        return replica_routes_answer_readiness(reply, call, err);

    status result = catalog_finder_look(&finder, call->backend->data_folder, inspect, &found, err);

    catalog_finder_close(&finder);

    /* One tenant's damaged catalog must not take the others out of service. */
    if (result != STATUS_OK || (found.broken > 0 && found.served == 0))
        return error_set(err, STATUS_UNAVAILABLE,
                         "no catalog can be opened; `aisle verify` says what is wrong");
    buffer_append(&reply->body, SLICE("{\"status\":\"ready\"}"));
    return STATUS_OK;
}
