#include "cli/events_file.h"
#include "cli/output.h"
#include "cli/rows_page.h"
#include "events/event_expiry.h"
#include "events/event_report.h"

static exit_status run_expire(const invocation *call)
{
    json_object *report = json_object_new_object();
    buffer page = {0};
    int64_t deleted;
    error err;
    status result =
        events_expire(&deleted, call->address.data_folder, call->address.name, NULL, &err);

    json_set_integer(report, "deleted", deleted);
    buffer_append_string(&page, "Deleted ");
    count_write(&page, deleted, "expired event");
    buffer_append_string(&page, ".\n");
    return command_finish(call, result, report, &page, &err);
}

static exit_status run_events(const invocation *call)
{
    bool has_flags = json_object_object_length(call->flags) > 0;

    if (invocation_is_action(call, "report", 1))
        return rows_page_run(call, event_report_write, slice_of(call->operands.items[1]));
    if (invocation_is_action(call, "load", 1) && !has_flags)
        return events_file_load(call, call->operands.items[1]);
    if (invocation_is_action(call, "expire", 0) && !has_flags)
        return run_expire(call);
    output_complain("events takes `load FILE`, `expire`, or `report NAME` and its options; NAME "
                    "is " EVENT_REPORT_NAMES);
    return EXIT_WRONG_USAGE;
}

static const char *const examples[] = {
    "events load history.jsonl",
    "events report no-results --since 7d",
    "events report by-merchant --since 2027-06-01 --until 2027-07-01 --format csv",
    NULL,
};

const command events_command = {
    .name = "events",
    .operands = "load FILE|- | report NAME | expire",
    .summary = "Load shoppers' searches, clicks and purchases, and report on them.",
    .description = "A file has an event on each line, as for POST /events: {\"id\": \"e1\", "
                   "\"type\": \"click\", \"offer\": \"acme/A1\"}. A report is " EVENT_REPORT_NAMES
                   ". `expire` deletes what is past the retention, as a server does by itself. "
                   "For other questions there is `aggregate --from events`.",
    .parameters = event_report_parameters,
    .examples = examples,
    .run = run_events,
};
