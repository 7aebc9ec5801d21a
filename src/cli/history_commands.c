/* `releases` and `rollback`. */
#include "base/clock.h"
#include "cli/import_summary.h"
#include "cli/output.h"
#include "cli/progress_bar.h"
#include "cli/table.h"
#include "release/history.h"
#include "release/schema_config.h"

static exit_status run_releases(const invocation *call)
{
    const bool of_records = schema_config_holds_records(&call->address);
    const table_member members[] = {
        {"release", "Release", COLUMN_RIGHT},
        {"created_at", "Created", COLUMN_PLAIN},
        {"cause", "Cause", COLUMN_PLAIN},
        {"restores", "Back to", COLUMN_RIGHT | COLUMN_OPTIONAL},
        {"offers", of_records ? "Feed records" : "Feed offers", COLUMN_RIGHT | COLUMN_COUNT},
        {"changed", "Changed sources", COLUMN_CUT | COLUMN_OPTIONAL},
        {0},
    };
    json_object *report;
    buffer page = {0};
    error err;
    status result = history_list(&report, &call->address, &err);

    if (result != STATUS_OK)
        return command_fail(result, &err);
    if (call->wants_json)
        output_json(report);
    else if (json_length(json_member(report, "releases")) > 0)
        table_write_objects(&page, members, json_member(report, "releases"));
    else
        buffer_append_string(&page, "Nothing has been released yet.\n");
    output_send(&page);
    json_object_put(report);
    return EXIT_DONE;
}

const command releases_command = {
    .name = "releases",
    .summary = "List the releases that are kept.",
    .description = "The first is live. `catalog.keep_releases` says how many are kept.",
    .examples = (const char *const[]){"releases", "releases --json", NULL},
    .run = run_releases,
};

static exit_status run_rollback(const invocation *call)
{
    int64_t start = clock_microseconds();
    progress_bar bar;
    rollback_options options = {
        .source = json_member_string(call->flags, "source"),
        .progress = &bar.listener,
    };
    json_object *report;
    error err;

    if (call->operands.count > 1 ||
        (call->operands.count == 1 &&
         (!slice_to_integer(&options.release, slice_of(call->operands.items[0])) ||
          options.release < 1))) {
        output_complain("rollback takes a number that `aisle releases` lists, or none; for one "
                        "source, add --source NAME");
        return EXIT_WRONG_USAGE;
    }
    progress_bar_start(&bar);

    status result = history_rollback(&report, &call->address, &options, &err);

    progress_bar_finish(&bar);
    return import_summary_print(call, result, report, start, &err);
}

static const flag rollback_flags[] = {
    {"source", FLAG_VALUE, "NAME", "Take only this source back, and leave the others as they are."},
    {0},
};

const command rollback_command = {
    .name = "rollback",
    .operands = "[RELEASE]",
    .summary = "Serve the offers of an earlier release again.",
    .description = "Without a number it goes back one step, and a second rollback one more. "
                   "Settings and rules stay as they are. A feed that was rolled back is held if it "
                   "comes again.",
    .flags = rollback_flags,
    .examples = (const char *const[]){"rollback", "rollback 7", "rollback --source acme", NULL},
    .run = run_rollback,
};
