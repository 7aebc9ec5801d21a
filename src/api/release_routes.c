#include "api/release_routes.h"

#include "feed/rejected_rows.h"
#include "release/history.h"
#include "release/review.h"
#include "release/sources.h"
#include "search/parameter.h"

static const search_parameter no_parameters[] = {{0}};

static const char *const *source_of(const route_call *call)
{
    return &call->placeholders[1].data;
}

status answer_sources(http_reply *reply, const route_call *call, error *err)
{
    json_object *report = NULL;
    status result = parameters_check(call->request.parameters, no_parameters, err);

    if (result == STATUS_OK)
        result = sources_list(&report, &call->address, err);
    return http_reply_json(reply, result, report);
}

status answer_review(http_reply *reply, const route_call *call, error *err)
{
    const source_choice choice = {.names = source_of(call), .count = 1};
    json_object *report = NULL;
    status result = parameters_check(call->request.parameters, no_parameters, err);

    if (result == STATUS_OK &&
        (result = review_run(&report, &call->address, &choice, err)) == STATUS_OK)
        json_write_tree(&reply->body, json_object_array_get_idx(json_member(report, "sources"), 0));
    json_object_put(report);
    return result;
}

status answer_rejected_rows(http_reply *reply, const route_call *call, error *err)
{
    json_object *rows = NULL;
    status result = parameters_check(call->request.parameters, no_parameters, err);

    if (result == STATUS_OK && (result = review_rejected_rows(
                                    &rows, &call->address, *source_of(call), err)) == STATUS_OK) {
        char *disposition =
            string_format("attachment; filename=\"%s-rejected.csv\"", *source_of(call));

        reply->content_type = "text/csv; charset=utf-8";
        http_reply_add_header(reply, "Content-Disposition", disposition);
        rejected_rows_write_csv(&reply->body, rows);
        free(disposition);
    }
    json_object_put(rows);
    return result;
}

/* A newer import may replace a held one at any time, so a decision says which one it is about. */
static status read_decision(source_choice *out, const route_call *call, error *err)
{
    static const search_parameter known[] = {{.name = "snapshot"}, {0}};
    slice reviewed = {0};
    status result;

    if ((result = parameters_check(call->request.parameters, known, err)) != STATUS_OK ||
        (result = parameter_text(&reviewed, call->request.parameters, "snapshot", err)) !=
            STATUS_OK)
        return result;
    if (reviewed.length == 0)
        return parameter_error(err, "snapshot",
                               "snapshot is missing; give the one that you reviewed, which GET "
                               "/sources/{source} names");
    *out = (source_choice){.names = source_of(call),
                           .count = 1,
                           .snapshot = json_member_string(call->request.parameters, "snapshot")};
    return STATUS_OK;
}

status answer_approve(http_reply *reply, const route_call *call, error *err)
{
    json_object *report = NULL;
    source_choice choice;
    status result = read_decision(&choice, call, err);

    if (result == STATUS_OK)
        result = review_approve(&report, &call->address, &choice, NULL, err);
    return http_reply_json(reply, result, report);
}

status answer_reject(http_reply *reply, const route_call *call, error *err)
{
    json_object *report = NULL;
    source_choice choice;
    status result = read_decision(&choice, call, err);

    if (result == STATUS_OK)
        result = review_reject(&report, &call->address, &choice, err);
    return http_reply_json(reply, result, report);
}

status answer_import(http_reply *reply, const route_call *call, error *err)
{
    static const search_parameter known[] = {
        {.name = "hold"}, {.name = "force"}, {.name = "dry_run"}, {0}};
    json_object *given = call->request.parameters;
    import_options options = {.source = *source_of(call),
                              .redirect_hosts = &call->backend->access->redirect_hosts};
    json_object *report = NULL;
    status result;

    if ((result = parameters_check(given, known, err)) == STATUS_OK &&
        (result = parameter_boolean(&options.hold, given, "hold", err)) == STATUS_OK &&
        (result = parameter_boolean(&options.force, given, "force", err)) == STATUS_OK &&
        (result = parameter_boolean(&options.is_dry_run, given, "dry_run", err)) == STATUS_OK)
        result = import_run(&report, &call->address, &options, err);
    return http_reply_json(reply, result, report);
}

status answer_remove_source(http_reply *reply, const route_call *call, error *err)
{
    json_object *report = NULL;
    status result = parameters_check(call->request.parameters, no_parameters, err);

    if (result == STATUS_OK)
        result = sources_remove(&report, &call->address, *source_of(call), "api", err);
    return http_reply_json(reply, result, report);
}

status answer_releases(http_reply *reply, const route_call *call, error *err)
{
    json_object *report = NULL;
    status result = parameters_check(call->request.parameters, no_parameters, err);

    if (result == STATUS_OK)
        result = history_list(&report, &call->address, err);
    return http_reply_json(reply, result, report);
}

static status read_rollback(rollback_options *out, json_object *given, error *err)
{
    static const search_parameter known[] = {{.name = "release"}, {.name = "source"}, {0}};
    size_t release = 0;
    slice source = {0};
    status result;

    if ((result = parameters_check(given, known, err)) != STATUS_OK ||
        (result = parameter_count(&release, given, "release", INT32_MAX, err)) != STATUS_OK ||
        (result = parameter_text(&source, given, "source", err)) != STATUS_OK)
        return result;
    if (release == 0 && json_member(given, "release") != NULL)
        return parameter_error(err, "release",
                               "releases start at 1; leave it out to go back one step");
    *out = (rollback_options){.release = (int64_t)release,
                              .source = json_member_string(given, "source")};
    return STATUS_OK;
}

status answer_rollback(http_reply *reply, const route_call *call, error *err)
{
    json_object *report = NULL;
    rollback_options options;
    status result = read_rollback(&options, call->request.parameters, err);

    if (result == STATUS_OK)
        result = history_rollback(&report, &call->address, &options, err);
    return http_reply_json(reply, result, report);
}
