#include "analytics/aggregate.h"
#include "cli/rows_page.h"
#include "events/event_aggregate.h"

static status write_rows(buffer *out, event_service *service, const read_request *request,
                         slice subject, error *err)
{
    (void)subject;
    return aggregate_catalog_or_events(out, service, request, err);
}

static exit_status run_aggregate(const invocation *call)
{
    error err;
    status result = invocation_add_words(call, &err);

    return result == STATUS_OK ? rows_page_run(call, write_rows, SLICE(""))
                               : command_fail(result, &err);
}

static const char *const examples[] = {
    "aggregate --group-by category:1 --distinct product --mean price",
    "aggregate --catalog transactions --group-by currency --sum amount",
    "aggregate --catalog transactions --group-by created_at:day --sum amount --format csv",
    "aggregate --catalog transactions --group-by method --numerator 'status != \"declined\"'",
    "aggregate --from events --group-by time:day,type --distinct visitor",
    NULL,
};

const command aggregate_command = {
    .name = "aggregate",
    .operands = "[TEXT]...",
    .summary = "Count and add up offers or records, exactly, by group.",
    .description = "The options are the parameters of POST /aggregate. Money is always grouped by "
                   "its currency too. Lists have commas.",
    .parameters = aggregate_parameters,
    .examples = examples,
    .run = run_aggregate,
};
