#include "api/clearance.h"

#include "api/parameters.h"
#include "search/parameter.h"
#include "store/audit_log.h"

#include <inttypes.h>

static bool is_only_for_offers(const route *found)
{
    static const char *const starts[] = {"}/prices",   "}/pricing",    "}/jobs",
                                         "}/products", "}/categories", "}/channels"};
    const char *rest = strchr(found->path, '}');

    for (size_t i = 0; rest != NULL && i < COUNT_OF(starts); i++) {
        if (slice_starts_with(slice_of(rest), slice_of(starts[i])))
            return true;
    }
    return false;
}

unsigned clearance_begin(route_call *call, const route *found, error *err)
{
    read_request *request = &call->request;
    slice authorization = call->authorization;
    gate *entrance = call->backend->gate;
    unsigned code =
        found->is_for_any_catalog
            ? gate_admit_to_any(&call->key, entrance, authorization, err)
            : gate_admit(&call->key, entrance, found->access, request->catalog, authorization, err);

    if (found->access == ACCESS_SHOPPER && !found->is_beacon)
        request_record_shop(call->http->record, request->catalog);
    if (code != HTTP_OK)
        return code;
    if ((call->seconds_to_wait = key_grant_spend(&call->key)) > 0) {
        error_write(err, "this key is over its rate limit; try again in %" PRId64 " s",
                    call->seconds_to_wait);
        return HTTP_TOO_MANY_REQUESTS;
    }
    if (is_only_for_offers(found) &&
        api_settings_holds_records(call->backend->settings, request->catalog)) {
        error_write(err, "this route is for offers, and the catalog holds records, which have no "
                         "prices, products or categories; use /search or /aggregate");
        return HTTP_BAD_REQUEST;
    }
    request->is_anonymous = call->key.role == KEY_NONE;
    request->sees_private = call->key.role == KEY_ADMIN;
    request->is_operator = call->key.role == KEY_ADMIN;
    request->scope = call->key.scope;
    request->scope_hash = call->key.scope_hash;
    return HTTP_OK;
}

/* A refusal changes nothing, and is left out so that nobody can flood the log. */
static bool may_have_changed(const http_reply *reply, const route_call *call, const route *found)
{
    bool is_dry_run = false;
    error ignored;

    if (found->access != ACCESS_ADMIN || call->key.role != KEY_ADMIN || found->changes_nothing ||
        strcmp(found->method, "GET") == 0 ||
        (reply->code >= HTTP_BAD_REQUEST && reply->code != HTTP_INTERNAL_ERROR))
        return false;
    (void)parameter_boolean(&is_dry_run, call->request.parameters, "dry_run", &ignored);
    return !is_dry_run;
}

/* No such route takes a secret as a parameter. A body of its own, which could hold one, stays out.
 */
static void describe(buffer *out, const route_call *call, const route *found)
{
    slice pattern = slice_after(slice_of(found->path), 1);
    size_t used = 0;

    buffer_printf(out, "%s ", found->method);
    for (slice part; slice_split(&part, &pattern, '/');) {
        buffer_append_byte(out, '/');
        buffer_append(out, slice_starts_with(part, SLICE("{")) ? call->placeholders[used++] : part);
    }
    if (call->request.parameters != NULL &&
        json_object_object_length(call->request.parameters) > 0) {
        buffer_append_byte(out, ' ');
        json_write_tree(out, call->request.parameters);
    }
    if (call->http->record->made_key_id[0] != '\0')
        buffer_printf(out, " (id %s)", call->http->record->made_key_id);
}

static void add_to_log(const http_reply *reply, const route_call *call, const route *found)
{
    char *who = call->key.name != NULL ? string_format("key %s (%s)", call->key.id, call->key.name)
                                       : string_format("key %s", call->key.id);
    buffer action = {0};
    error err;

    describe(&action, call, found);

    const audit_entry entry = {call->address.name, who, buffer_slice(&action),
                               reply->code < HTTP_BAD_REQUEST ? "done" : "failed"};

    if (audit_log_add(call->address.data_folder, &entry, &err) != STATUS_OK)
        call->backend->log(err.message);
    buffer_free(&action);
    free(who);
}

void clearance_end(http_reply *reply, const route_call *call, const route *found)
{
    if (call->seconds_to_wait > 0) {
        char *seconds = string_format("%" PRId64, call->seconds_to_wait);

        http_reply_add_header(reply, "Retry-After", seconds);
        free(seconds);
    } else if (may_have_changed(reply, call, found)) {
        add_to_log(reply, call, found);
    }
}

status answer_audit(http_reply *reply, const route_call *call, error *err)
{
    history_page page = {.limit = AUDIT_PAGE};
    json_object *report = NULL;
    status result = parameters_read_page(&page, call->request.parameters, AUDIT_LONGEST_PAGE, err);

    if (result != STATUS_OK ||
        (result = name_check("catalog", call->request.catalog, err)) != STATUS_OK)
        return result;

    /* The others' changes would tell it of keys that are wider than itself. */
    bool is_limited =
        call->key.catalogs.count > 0 || call->key.expires_at != 0 || call->key.meter != NULL;
    const audit_request wanted = {call->address.name, !is_limited, (int64_t)page.before,
                                  (int64_t)page.limit, call->key.id};

    result = audit_log_read(&report, call->address.data_folder, &wanted, err);
    return http_reply_json(reply, result, report);
}
