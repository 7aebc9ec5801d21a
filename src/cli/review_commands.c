/* `review`, `approve` and `reject`. */
#include "base/clock.h"
#include "cli/import_summary.h"
#include "cli/output.h"
#include "cli/progress_bar.h"
#include "cli/review_page.h"
#include "feed/rejected_rows.h"
#include "release/review.h"
#include "release/schema_config.h"

static source_choice choice_of(const invocation *call)
{
    return (source_choice){call->operands.items, call->operands.count,
                           invocation_is_on(call, "all"),
                           json_member_string(call->flags, "snapshot")};
}

static exit_status print_rejected_rows(const invocation *call)
{
    json_object *rows;
    buffer page = {0};
    error err;

    if (call->operands.count != 1) {
        output_complain("--rejected takes one source, as in `aisle review acme --rejected`");
        return EXIT_WRONG_USAGE;
    }

    status result = review_rejected_rows(&rows, &call->address, call->operands.items[0], &err);

    if (result != STATUS_OK)
        return command_fail(result, &err);
    if (call->wants_json)
        output_json(rows);
    else
        rejected_rows_write_csv(&page, rows);
    output_send(&page);
    json_object_put(rows);
    return EXIT_DONE;
}

static exit_status run_review(const invocation *call)
{
    const source_choice choice = choice_of(call);
    json_object *report;
    buffer page = {0};
    error err;

    if (invocation_is_on(call, "rejected"))
        return print_rejected_rows(call);

    status result = review_run(&report, &call->address, &choice, &err);

    if (result != STATUS_OK)
        return command_fail(result, &err);
    if (call->wants_json)
        output_json(report);
    else
        review_page_write(&page, json_member(report, "sources"), choice.count > 0,
                          schema_config_noun(&call->address));
    output_send(&page);
    json_object_put(report);
    return EXIT_DONE;
}

static status check_decision(const source_choice *choice, const char *verb, error *err)
{
    if ((choice->count > 0) == choice->is_all)
        return error_set(err, STATUS_INVALID,
                         "%s takes either the names of sources or --all; `aisle review` lists "
                         "those that are held",
                         verb);
    if (choice->snapshot != NULL && choice->count != 1)
        return error_set(err, STATUS_INVALID, "--snapshot goes with one source; name that alone");
    return STATUS_OK;
}

static exit_status run_decision(const invocation *call)
{
    int64_t start = clock_microseconds();
    const source_choice choice = choice_of(call);
    json_object *report = NULL;
    progress_bar bar;
    error err;
    status result = check_decision(&choice, call->command->name, &err);

    progress_bar_start(&bar);
    if (result == STATUS_OK && call->command == &approve_command)
        result = review_approve(&report, &call->address, &choice, &bar.listener, &err);
    else if (result == STATUS_OK)
        result = review_reject(&report, &call->address, &choice, &err);
    progress_bar_finish(&bar);
    return import_summary_print(call, result, report, start, &err);
}

static const flag review_flags[] = {
    {"all", FLAG_SWITCH, NULL, "Also list the sources that are live, with their last changes."},
    {"rejected", FLAG_SWITCH, NULL, "Print the rows that one source set aside, as CSV."},
    {0},
};

static const flag decision_flags[] = {
    {"all", FLAG_SWITCH, NULL, "Every source that is held."},
    {"snapshot", FLAG_VALUE, "ID",
     "Only if the held import is still this one, which `aisle review` names."},
    {0},
};

const command review_command = {
    .name = "review",
    .operands = "[SOURCE]...",
    .summary = "Show why sources are held or have failed, and what they would change.",
    .description =
        "A source that is named is shown in full: its held import, or else its live one.",
    .flags = review_flags,
    .examples =
        (const char *const[]){"review", "review acme", "review acme --rejected > rows.csv", NULL},
    .run = run_review,
};

const command approve_command = {
    .name = "approve",
    .operands = "SOURCE...",
    .summary = "Release held imports.",
    .description = "The guards then compare the next import with the approved one.",
    .flags = decision_flags,
    .examples = (const char *const[]){"approve acme", "approve --all", NULL},
    .run = run_decision,
};

const command reject_command = {
    .name = "reject",
    .operands = "SOURCE...",
    .summary = "Discard held imports.",
    .description = "The source keeps its live offers. The same feed is held if it comes again.",
    .flags = decision_flags,
    .examples = (const char *const[]){"reject acme", "reject --all", NULL},
    .run = run_decision,
};
