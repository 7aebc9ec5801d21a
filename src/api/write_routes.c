#include "api/write_routes.h"

#include "search/parameter.h"
#include "sync/bulk_write.h"

static status read_write(offer_write *out, const route_call *call, error *err)
{
    static const search_parameter known[] = {{.name = "version"}, {0}};
    json_object *version = json_member(call->request.parameters, "version");
    status result = parameters_check(call->request.parameters, known, err);

    out->source = call->placeholders[1];
    out->id = call->placeholders[2];
    out->version = VERSION_NONE;
    if (result != STATUS_OK ||
        (result = offer_write_check_source(out, call->key.sources, err)) != STATUS_OK)
        return result;
    if (version != NULL && !version_parse(&out->version, json_slice(version)))
        return parameter_error(err, "version", VERSION_ADVICE);
    if (out->kind != CHANGE_DELETE &&
        (result = json_parse(&out->body, call->http->body, err)) != STATUS_OK)
        error_prefix(err, "the body has to be the offer's fields, and is ");
    return result;
}

static const char *result_of(const change *made)
{
    if (made->outcome == CHANGE_STALE)
        return "stale";
    if (made->kind == CHANGE_DELETE)
        return "deleted";
    return made->is_new ? "created" : "updated";
}

static status tell_outcome(http_reply *reply, const offer_write *asked, const change *made,
                           error *err)
{
    /* With a version, a delete of nothing still keeps older writes out. */
    if (asked->kind == CHANGE_DELETE && made->outcome == CHANGE_UNCHANGED &&
        made->version == VERSION_NONE)
        return error_set(err, STATUS_NOT_FOUND, "the source %.*s has no offer \"%.*s\"",
                         SLICE_ARGUMENTS(made->source), SLICE_ARGUMENTS(slice_excerpt(made->id)));

    json_object *report = json_object_new_object();

    json_set_slice(report, "source", made->source);
    json_set_slice(report, "id", made->id);
    json_set_string(report, "result", result_of(made));
    if (made->outcome == CHANGE_APPLIED && made->is_new)
        reply->code = HTTP_CREATED;
    return http_reply_json(reply, change_explain(made, err), report);
}

static status answer_write(http_reply *reply, const route_call *call, change_kind kind, error *err)
{
    offer_write asked = {.kind = kind};
    write_session *session = NULL;
    const change *made;
    status result;

    if ((result = read_write(&asked, call, err)) == STATUS_OK &&
        (result = write_session_begin(&session, call->backend->desk, call->request.catalog, err)) ==
            STATUS_OK &&
        (result = write_session_add(session, &asked, err)) == STATUS_OK &&
        (result = write_session_commit(&made, session, err)) == STATUS_OK)
        result = tell_outcome(reply, &asked, made, err);
    write_session_end(session);
    json_object_put(asked.body);
    return result;
}

status answer_put_offer(http_reply *reply, const route_call *call, error *err)
{
    return answer_write(reply, call, CHANGE_PUT, err);
}

status answer_patch_offer(http_reply *reply, const route_call *call, error *err)
{
    return answer_write(reply, call, CHANGE_PATCH, err);
}

status answer_delete_offer(http_reply *reply, const route_call *call, error *err)
{
    return answer_write(reply, call, CHANGE_DELETE, err);
}

status answer_bulk(http_reply *reply, const route_call *call, error *err)
{
    static const search_parameter none[] = {{0}};
    bulk_write bulk = {.sources = call->key.sources};
    status result;

    if ((result = parameters_check(call->request.parameters, none, err)) == STATUS_OK &&
        (result = write_session_begin(&bulk.session, call->backend->desk, call->request.catalog,
                                      err)) == STATUS_OK &&
        (result = bulk_write_lines(&bulk, call->http->body, err)) == STATUS_OK &&
        (result = bulk_write_flush(&bulk, err)) == STATUS_OK)
        result = http_reply_json(reply, result, bulk_write_report(&bulk));
    bulk_write_free(&bulk);
    return result;
}
