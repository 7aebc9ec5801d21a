#include "api/search_settings_routes.h"

#include "api/conditional_edit.h"
#include "api/pricing_routes.h"
#include "release/rule_list.h"
#include "release/search_edit.h"
#include "search/parameter.h"
#include "search/search_settings.h"

static const search_parameter no_parameters[] = {{0}};

static status read_section(json_object **out, const route_call *call, error *err)
{
    status result = parameters_check(call->request.parameters, no_parameters, err);

    *out = NULL;
    return result == STATUS_OK ? search_read_section(out, &call->address, err) : result;
}

status answer_synonyms(http_reply *reply, const route_call *call, error *err)
{
    json_object *section;
    status result = read_section(&section, call, err);
    json_object *listed = search_synonyms_of(section);

    if (result == STATUS_OK)
        conditional_edit_write(reply, listed);
    json_object_put(listed);
    json_object_put(section);
    return result;
}

status answer_search_rules(http_reply *reply, const route_call *call, error *err)
{
    json_object *section;
    status result = read_section(&section, call, err);
    json_object *report = rule_list_with_tags(json_member(section, "rules"));

    json_object_put(section);
    return http_reply_json(reply, result, report);
}

status answer_search_rule(http_reply *reply, const route_call *call, error *err)
{
    json_object *section;
    json_object *rule;
    status result = read_section(&section, call, err);

    if (result == STATUS_OK &&
        (result = rule_list_find(&rule, json_member(section, "rules"), call->placeholders[1],
                                 SEARCH_SECTION, err)) == STATUS_OK)
        conditional_edit_write(reply, rule);
    json_object_put(section);
    return result;
}

static status read_edit(search_edit *edit, const route_call *call, error *err)
{
    static const search_parameter placing[] = {{.name = "before"}, {0}};
    json_object *given = call->request.parameters;
    bool writes_rule = edit->kind != SEARCH_PUT_SYNONYMS && edit->kind != SEARCH_DELETE_RULE;
    status result = parameters_check(given, writes_rule ? placing : no_parameters, err);

    if (result != STATUS_OK || edit->kind == SEARCH_DELETE_RULE ||
        (result = parameter_text(&edit->before, given, "before", err)) != STATUS_OK)
        return result;
    return conditional_edit_read_body(&edit->value, call->http, err);
}

/* Not in the slow lane, where an edit could wait for imports. */
static status answer_edit(http_reply *reply, const route_call *call, search_edit_kind kind,
                          error *err)
{
    caller_name author = pricing_caller(call);
    search_edit edit = {
        .kind = kind,
        .author = author.text,
        .rule_id = call->placeholders[1],
        .conditions = conditional_edit_read(call->http),
    };
    search_outcome outcome = {0};
    status result = read_edit(&edit, call, err);

    if (result == STATUS_OK &&
        (result = search_edit_run(&outcome, &call->address, &edit, err)) == STATUS_OK) {
        (void)backend_refresh(call->backend, err); /* the server's next one tells of a failure */
        if (outcome.value != NULL)
            conditional_edit_write(reply, outcome.value);
        else
            reply->code = HTTP_NO_CONTENT;
        if (outcome.is_new_rule)
            reply->code = HTTP_CREATED;
    }
    json_object_put(outcome.value);
    json_object_put(edit.value);
    return conditional_edit_finish(reply, result, outcome.verdict, err);
}

status answer_put_synonyms(http_reply *reply, const route_call *call, error *err)
{
    return answer_edit(reply, call, SEARCH_PUT_SYNONYMS, err);
}

status answer_add_search_rule(http_reply *reply, const route_call *call, error *err)
{
    return answer_edit(reply, call, SEARCH_ADD_RULE, err);
}

status answer_put_search_rule(http_reply *reply, const route_call *call, error *err)
{
    return answer_edit(reply, call, SEARCH_PUT_RULE, err);
}

status answer_patch_search_rule(http_reply *reply, const route_call *call, error *err)
{
    return answer_edit(reply, call, SEARCH_PATCH_RULE, err);
}

status answer_delete_search_rule(http_reply *reply, const route_call *call, error *err)
{
    return answer_edit(reply, call, SEARCH_DELETE_RULE, err);
}
