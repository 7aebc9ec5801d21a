#include "api/price_routes.h"

#include "search/channel_list.h"
#include "search/price_reads.h"

status answer_channels(http_reply *reply, const route_call *call, error *err)
{
    return search_list_channels(&reply->body, call->backend->service, &call->request, err);
}

status answer_prices(http_reply *reply, const route_call *call, error *err)
{
    return search_page_of_prices(&reply->body, call->backend->service, &call->request, err);
}

status answer_price_summary(http_reply *reply, const route_call *call, error *err)
{
    json_object *report;
    status result = search_all_prices(&report, call->backend->service, &call->request, NULL, err);

    /* It is the catalog that has a price too large, not the request. */
    return http_reply_json(reply, result == STATUS_TOO_LARGE ? STATUS_CONFLICT : result, report);
}

status answer_explanation(http_reply *reply, const route_call *call, error *err)
{
    json_object *report;
    status result = search_explain_price(&report, call->backend->service, &call->request,
                                         call->placeholders[1], call->placeholders[2], err);

    return http_reply_json(reply, result, report);
}
