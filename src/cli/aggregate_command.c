#include "analytics/aggregate.h"
#include "base/clock.h"
#include "cli/rows_page.h"
#include "events/event_aggregate.h"

static exit_status run_aggregate(const invocation *call)
{
    const read_request request = {slice_of(call->address.name), call->flags, .sees_private = true,
                                  .is_operator = true, .now = clock_now()};
    event_service *service = NULL;
    buffer answer = {0};
    rows_format format;
    error err;
    status result;

    if ((result = rows_format_take(&format, call, &err)) == STATUS_OK &&
        (result = invocation_add_words(call, &err)) == STATUS_OK &&
        (result = event_service_open(&service, call->address.data_folder, &err)) == STATUS_OK &&
        (result = aggregate_catalog_or_events(&answer, service, &request, &err)) == STATUS_OK)
        result = rows_page_print(buffer_slice(&answer), format, &err);
    event_service_free(service);
    buffer_free(&answer);
    return result == STATUS_OK ? EXIT_DONE : command_fail(result, &err);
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
