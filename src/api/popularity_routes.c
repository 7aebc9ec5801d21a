#include "api/popularity_routes.h"

#include "release/popularity.h"
#include "search/parameter.h"

static status read_limit(size_t *out, json_object *given, const search_parameter *known, error *err)
{
    status result = parameters_check(given, known, err);

    *out = POPULARITY_USUAL_LIMIT;
    return result == STATUS_OK ? parameter_count(out, given, "limit", POPULARITY_MOST_LIMIT, err)
                               : result;
}

status answer_popularity(http_reply *reply, const route_call *call, error *err)
{
    static const search_parameter known[] = {{.name = "limit"}, {0}};
    json_object *report = NULL;
    size_t limit;
    status result = read_limit(&limit, call->request.parameters, known, err);

    if (result == STATUS_OK)
        result = popularity_show(&report, &call->address, limit, err);
    return http_reply_json(reply, result, report);
}

status answer_update_popularity(http_reply *reply, const route_call *call, error *err)
{
    static const search_parameter known[] = {{.name = "at"}, {.name = "limit"}, {0}};
    json_object *given = call->request.parameters;
    popularity_update_options options = {0};
    json_object *report = NULL;
    slice at = {0};
    status result;

    if ((result = read_limit(&options.limit, given, known, err)) == STATUS_OK &&
        (result = parameter_text(&at, given, "at", err)) == STATUS_OK) {
        options.at = at.length > 0 ? json_member_string(given, "at") : NULL;
        result = popularity_update(&report, &call->address, &options, err);
    }
    return http_reply_json(reply, result, report);
}
