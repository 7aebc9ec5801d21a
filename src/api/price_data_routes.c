/* What is kept apart from the rules: fetched rates and fixed prices. */
#include "api/pricing_routes.h"
#include "release/fixed_prices.h"
#include "release/rates.h"
#include "search/parameter.h"

enum { MOST_CURRENCIES = 200 };

static const search_parameter no_parameters[] = {{0}};

status answer_rates(http_reply *reply, const route_call *call, error *err)
{
    json_object *report = NULL;
    status result = parameters_check(call->request.parameters, no_parameters, err);

    if (result == STATUS_OK)
        result = rates_show(&report, &call->address, err);
    return http_reply_json(reply, result, report);
}

status answer_update_rates(http_reply *reply, const route_call *call, error *err)
{
    caller_name author = pricing_caller(call);
    const rates_update_options options = {.author = author.text,
                                          .redirect_hosts = &call->backend->access->redirect_hosts};
    json_object *report = NULL;
    status result = parameters_check(call->request.parameters, no_parameters, err);

    if (result == STATUS_OK)
        result = rates_update(&report, &call->address, &options, err);
    return http_reply_json(reply, result, report);
}

status answer_approve_rates(http_reply *reply, const route_call *call, error *err)
{
    static const search_parameter known[] = {{.name = "currencies"}, {.name = "all"}, {0}};
    caller_name author = pricing_caller(call);
    json_object *given = call->request.parameters;
    json_object *report = NULL;
    slice_list codes = {0};
    bool takes_all = false;
    arena pool = {0};
    status result;

    if ((result = parameters_check(given, known, err)) == STATUS_OK &&
        (result = parameter_boolean(&takes_all, given, "all", err)) == STATUS_OK &&
        (result = parameter_list(&codes, given, "currencies", MOST_CURRENCIES, &pool, err)) ==
            STATUS_OK)
        result = takes_all == (codes.count > 0)
                     ? parameter_error(err, "currencies",
                                       "give either `currencies`, as in [\"USD\"], or all=true")
                     : rates_approve(&report, &call->address, codes, author.text, err);
    arena_free(&pool);
    return http_reply_json(reply, result, report);
}

status answer_fixed_prices(http_reply *reply, const route_call *call, error *err)
{
    json_object *report = NULL;
    status result = parameters_check(call->request.parameters, no_parameters, err);

    if (result == STATUS_OK)
        result = fixed_prices_list(&report, &call->address, err);
    return http_reply_json(reply, result, report);
}

/* NULL if it is absent or empty. */
static status read_string(const char **out, json_object *given, const char *name, error *err)
{
    slice text = {0};
    status result = parameter_text(&text, given, name, err);

    *out = text.length > 0 ? json_member_string(given, name) : NULL;
    return result;
}

status answer_export_fixed_prices(http_reply *reply, const route_call *call, error *err)
{
    static const search_parameter known[] = {{.name = "channel"}, {0}};
    const char *only;
    status result;

    if ((result = parameters_check(call->request.parameters, known, err)) != STATUS_OK ||
        (result = read_string(&only, call->request.parameters, "channel", err)) != STATUS_OK)
        return result;
    reply->content_type = "text/csv; charset=utf-8";
    return fixed_prices_export(&reply->body, &call->address, only, err);
}

status answer_load_fixed_prices(http_reply *reply, const route_call *call, error *err)
{
    static const search_parameter known[] = {{.name = "channel"},
                                             {.name = "source"},
                                             {.name = "encoding"},
                                             {.name = "locale"},
                                             {.name = "replace"},
                                             {.name = "dry_run"},
                                             {0}};
    caller_name author = pricing_caller(call);
    fixed_load_options options = {.upload = call->http->body, .author = author.text};
    json_object *given = call->request.parameters;
    json_object *report = NULL;
    status result;

    if ((result = parameters_check(given, known, err)) == STATUS_OK &&
        (result = read_string(&options.channel, given, "channel", err)) == STATUS_OK &&
        (result = read_string(&options.source, given, "source", err)) == STATUS_OK &&
        (result = read_string(&options.encoding, given, "encoding", err)) == STATUS_OK &&
        (result = read_string(&options.locale, given, "locale", err)) == STATUS_OK &&
        (result = parameter_boolean(&options.replaces, given, "replace", err)) == STATUS_OK &&
        (result = parameter_boolean(&options.is_dry_run, given, "dry_run", err)) == STATUS_OK)
        result = fixed_prices_load(&report, &call->address, &options, err);
    return http_reply_json(reply, result, report);
}

status answer_clear_fixed_prices(http_reply *reply, const route_call *call, error *err)
{
    static const search_parameter known[] = {{.name = "channel"}, {.name = "all"}, {0}};
    caller_name author = pricing_caller(call);
    json_object *given = call->request.parameters;
    json_object *report = NULL;
    bool takes_all = false;
    const char *only;
    status result;

    if ((result = parameters_check(given, known, err)) == STATUS_OK &&
        (result = parameter_boolean(&takes_all, given, "all", err)) == STATUS_OK &&
        (result = read_string(&only, given, "channel", err)) == STATUS_OK)
        result = takes_all == (only != NULL)
                     ? parameter_error(err, "channel", "give either a channel, or all=true")
                     : fixed_prices_clear(&report, &call->address, only, author.text, err);
    return http_reply_json(reply, result, report);
}
