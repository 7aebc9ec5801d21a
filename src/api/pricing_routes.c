#include "api/pricing_routes.h"

#include "api/conditional_edit.h"
#include "api/parameters.h"
#include "release/pricing_edit.h"
#include "release/pricing_history.h"
#include "release/pricing_preview.h"
#include "release/rule_list.h"
#include "search/parameter.h"

#include <stdio.h>

enum { MOST_PREVIEWED_CHANNELS = 1000 };

static const search_parameter no_parameters[] = {{0}};

caller_name pricing_caller(const route_call *call)
{
    caller_name name;

    snprintf(name.text, sizeof name.text, "key %s", call->key.id);
    return name;
}

static status read_section(json_object **out, const route_call *call, error *err)
{
    status result = parameters_check(call->request.parameters, no_parameters, err);

    *out = NULL;
    return result == STATUS_OK ? pricing_read_section(out, &call->address, err) : result;
}

status answer_pricing(http_reply *reply, const route_call *call, error *err)
{
    json_object *section;
    status result = read_section(&section, call, err);

    if (result == STATUS_OK)
        conditional_edit_write(reply, section);
    json_object_put(section);
    return result;
}

status answer_rules(http_reply *reply, const route_call *call, error *err)
{
    json_object *section;
    status result = read_section(&section, call, err);
    json_object *report = rule_list_with_tags(json_member(section, "rules"));

    json_object_put(section);
    return http_reply_json(reply, result, report);
}

status answer_rule(http_reply *reply, const route_call *call, error *err)
{
    json_object *section;
    json_object *rule;
    status result = read_section(&section, call, err);

    if (result == STATUS_OK &&
        (result = rule_list_find(&rule, json_member(section, "rules"), call->placeholders[1],
                                 "pricing", err)) == STATUS_OK)
        conditional_edit_write(reply, rule);
    json_object_put(section);
    return result;
}

static status read_version(int64_t *out, const route_call *call, error *err)
{
    if (slice_to_integer(out, call->placeholders[1]))
        return STATUS_OK;
    return error_set(err, STATUS_NOT_FOUND,
                     "a version is a number; GET /pricing/versions lists them");
}

static status read_edit(pricing_edit *edit, const route_call *call, error *err)
{
    status result = parameters_check(call->request.parameters, no_parameters, err);

    if (result != STATUS_OK || edit->kind == EDIT_DELETE_RULE)
        return result;
    if (edit->kind == EDIT_RESTORE)
        return read_version(&edit->version, call, err);
    return conditional_edit_read_body(&edit->value, call->http, err);
}

/* Not in the slow lane, where an edit could wait for imports. */
static status answer_edit(http_reply *reply, const route_call *call, edit_kind kind, error *err)
{
    caller_name author = pricing_caller(call);
    pricing_edit edit = {
        .kind = kind,
        .author = author.text,
        .rule_id = call->placeholders[1],
        .conditions = conditional_edit_read(call->http),
    };
    edit_outcome outcome = {0};
    status result = read_edit(&edit, call, err);

    if (kind == EDIT_ADD_RULE)
        edit.conditions.if_match = SLICE("");
    if (result == STATUS_OK &&
        (result = pricing_edit_run(&outcome, &call->address, &edit, err)) == STATUS_OK) {
        (void)backend_refresh(call->backend,
                              err); /* the server's own next one tells of a failure */
        if (outcome.value != NULL)
            conditional_edit_write(reply, outcome.value);
        else
            reply->code = HTTP_NO_CONTENT;
        if (outcome.is_new && kind >= EDIT_ADD_RULE)
            reply->code = HTTP_CREATED;
    }
    json_object_put(outcome.value);
    json_object_put(edit.value);
    return conditional_edit_finish(reply, result, outcome.verdict, err);
}

status answer_put_pricing(http_reply *reply, const route_call *call, error *err)
{
    return answer_edit(reply, call, EDIT_REPLACE_ALL, err);
}

status answer_add_rule(http_reply *reply, const route_call *call, error *err)
{
    return answer_edit(reply, call, EDIT_ADD_RULE, err);
}

status answer_put_rule(http_reply *reply, const route_call *call, error *err)
{
    return answer_edit(reply, call, EDIT_PUT_RULE, err);
}

status answer_patch_rule(http_reply *reply, const route_call *call, error *err)
{
    return answer_edit(reply, call, EDIT_PATCH_RULE, err);
}

status answer_delete_rule(http_reply *reply, const route_call *call, error *err)
{
    return answer_edit(reply, call, EDIT_DELETE_RULE, err);
}

status answer_restore(http_reply *reply, const route_call *call, error *err)
{
    return answer_edit(reply, call, EDIT_RESTORE, err);
}

status answer_versions(http_reply *reply, const route_call *call, error *err)
{
    history_page page = {.limit = PRICING_HISTORY_PAGE};
    json_object *report = NULL;
    status result =
        parameters_read_page(&page, call->request.parameters, PRICING_HISTORY_LONGEST_PAGE, err);

    if (result == STATUS_OK)
        result = pricing_history_list(&report, &call->address, (int64_t)page.before,
                                      (int64_t)page.limit, err);
    return http_reply_json(reply, result, report);
}

status answer_version(http_reply *reply, const route_call *call, error *err)
{
    json_object *report = NULL;
    int64_t version;
    status result;

    if ((result = parameters_check(call->request.parameters, no_parameters, err)) == STATUS_OK &&
        (result = read_version(&version, call, err)) == STATUS_OK)
        result = pricing_history_read(&report, &call->address, version, err);
    return http_reply_json(reply, result, report);
}

status answer_preview(http_reply *reply, const route_call *call, error *err)
{
    static const search_parameter known[] = {
        {.name = "pricing"}, {.name = "at"}, {.name = "channels"}, {0}};
    json_object *given = call->request.parameters;
    preview_options options = {.section = json_member(given, "pricing")};
    json_object *report = NULL;
    arena pool = {0};
    slice at = {0};
    status result = parameters_check(given, known, err);

    if (result != STATUS_OK)
        error_prefix(err, "the body is {\"pricing\": SECTION, \"at\": TIME}: ");
    else if (options.section == NULL && json_member(given, "at") == NULL)
        result = parameter_error(err, "pricing",
                                 "there is nothing to preview; give `pricing`, `at` or both");
    if (result == STATUS_OK && (result = parameter_text(&at, given, "at", err)) == STATUS_OK &&
        (result = preview_read_time(&options.at, at, err)) == STATUS_OK &&
        (result = parameter_list(&options.channels, given, "channels", MOST_PREVIEWED_CHANNELS,
                                 &pool, err)) == STATUS_OK)
        result = pricing_preview(&report, &call->address, &options, err);
    arena_free(&pool);
    return http_reply_json(reply, result, report);
}
