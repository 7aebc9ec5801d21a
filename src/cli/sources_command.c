#include "base/clock.h"
#include "cli/import_summary.h"
#include "cli/output.h"
#include "cli/sources_table.h"
#include "release/schema_config.h"
#include "release/sources.h"
#include "sync/live_retire.h"

static exit_status list_sources(const invocation *call)
{
    json_object *report;
    buffer page = {0};
    error err;
    status result = sources_list(&report, &call->address, &err);

    if (result != STATUS_OK)
        return command_fail(result, &err);
    if (call->wants_json) {
        output_json(report);
    } else {
        sources_table_write(&page, json_member(report, "sources"),
                            schema_config_noun(&call->address));
        output_send(&page);
    }
    json_object_put(report);
    return EXIT_DONE;
}

static exit_status remove_source(const invocation *call)
{
    int64_t start = clock_microseconds();
    json_object *report;
    error err;
    status result =
        sources_remove(&report, &call->address, call->operands.items[1], invocation_user(), &err);

    if (result == STATUS_OK)
        live_retire_all(&call->address, output_complain);
    return import_summary_print(call, result, report, start, &err);
}

static exit_status run_sources(const invocation *call)
{
    if (call->operands.count == 0 || invocation_is_action(call, "list", 0))
        return list_sources(call);
    if (invocation_is_action(call, "remove", 1))
        return remove_source(call);
    output_complain("use `sources list` or `sources remove NAME`");
    return EXIT_WRONG_USAGE;
}

const command sources_command = {
    .name = "sources",
    .operands = "list | remove NAME",
    .summary = "List the sources and their states, or retire one.",
    .description =
        "Removing a source withdraws its offers and forgets its settings. For a feed, `aisle "
        "rollback` brings both back.",
    .examples = (const char *const[]){"sources list", "sources remove acme", NULL},
    .run = run_sources,
};
