#include "api/admin_routes.h"

#include "base/clock.h"
#include "base/yaml_json.h"
#include "jobs/catalog_finder.h"
#include "release/schema_config.h"
#include "search/parameter.h"

#define YAML_TYPE "application/yaml"

static const search_parameter no_parameters[] = {{0}};

typedef struct catalog_listing {
    const route_call *call;
    json_object *listed;
} catalog_listing;

static void list_catalog(void *context, const char *name)
{
    const catalog_listing *self = context;
    slice_list opened = self->call->key.catalogs;

    if (opened.count > 0 && !slice_list_has(opened, slice_of(name)))
        return;

    json_object *entry = json_append_object(self->listed);
    const catalog_address address = {self->call->backend->data_folder, name};

    json_set_string(entry, "name", name);
    json_set_string(entry, "kind", schema_config_holds_records(&address) ? "records" : "offers");
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(json_member_string(*(json_object *const *)left, "name"),
                  json_member_string(*(json_object *const *)right, "name"));
}

status answer_catalogs(http_reply *reply, const route_call *call, error *err)
{
    json_object *report = json_object_new_object();
    catalog_listing listing = {call, json_add_array(report, "catalogs")};
    catalog_finder finder = {0};
    status result = parameters_check(call->request.parameters, no_parameters, err);

    if (result == STATUS_OK)
        result =
            catalog_finder_look(&finder, call->backend->data_folder, list_catalog, &listing, err);
    catalog_finder_close(&finder);
    json_object_array_sort(listing.listed, compare_names);
    return http_reply_json(reply, result, report);
}

status answer_status(http_reply *reply, const route_call *call, error *err)
{
    json_object *report = NULL;
    status result = parameters_check(call->request.parameters, no_parameters, err);

    if (result == STATUS_OK)
        result = overview_run(&report, &call->address, err);
    if (result == STATUS_OK) {
        json_object *writes = change_writers_report(call->backend->writers, call->request.catalog);

        if (json_object_object_length(writes) > 0)
            json_object_object_add(report, "writes", json_object_get(writes));
        json_object_put(writes);
    }
    return http_reply_json(reply, result, report);
}

status answer_traffic(http_reply *reply, const route_call *call, error *err)
{
    slice name = call->request.catalog;
    json_object *report = NULL;
    catalog *target = NULL;
    status result;

    if ((result = parameters_check(call->request.parameters, no_parameters, err)) == STATUS_OK &&
        (result = catalog_open(&target, call->address.data_folder, name, CATALOG_EXISTING, err)) ==
            STATUS_OK)
        report = traffic_report(call->backend->operation->shoppers, name, clock_microseconds());
    catalog_close(target);
    return http_reply_json(reply, result, report);
}

status answer_reindex(http_reply *reply, const route_call *call, error *err)
{
    json_object *report = NULL;
    status result = parameters_check(call->request.parameters, no_parameters, err);

    if (result == STATUS_OK)
        result = reindex_run(&report, &call->address, &(reindex_options){0}, err);
    return http_reply_json(reply, result, report);
}

status answer_config(http_reply *reply, const route_call *call, error *err)
{
    json_object *stored = NULL;
    status result = parameters_check(call->request.parameters, no_parameters, err);

    if (result == STATUS_OK)
        result = apply_read_back(&stored, &call->address, false, err);
    http_reply_add_header(reply, "Vary", "Accept");
    if (result != STATUS_OK ||
        !slice_starts_with(http_request_header(call->http, "Accept"), SLICE(YAML_TYPE)))
        return http_reply_json(reply, result, stored);
    reply->content_type = YAML_TYPE;
    yaml_write(&reply->body, stored);
    json_object_put(stored);
    return STATUS_OK;
}
