#include "cli/command.h"
#include "cli/drift_page.h"
#include "cli/output.h"
#include "sync/reconcile.h"

static exit_status run_reconcile(const invocation *call)
{
    const reconcile_options options = {
        .is_forced = invocation_is_on(call, "force"),
        .is_dry_run = invocation_is_on(call, "dry_run"),
        .warn = output_complain,
    };
    exit_status worst = EXIT_DONE;
    json_object *report;
    buffer page = {0};
    error err;
    status result = reconcile_run(&report, &call->address, call->operands.items,
                                  call->operands.count, options, &err);
    json_object *sources = json_member(report, "sources");

    for (size_t i = 0; i < json_length(sources); i++) {
        slice verdict = json_slice(json_member(listed_item(sources, i), "status"));

        drift_write(&page, listed_item(sources, i));
        if (slice_is(verdict, "failed"))
            worst = EXIT_FAILED;
        else if (slice_is(verdict, "held") && worst == EXIT_DONE)
            worst = EXIT_HELD;
    }

    exit_status ending = command_finish(call, result, report, &page, &err);

    return ending != EXIT_DONE ? ending : worst;
}

static const flag flags[] = {
    {"force", FLAG_SWITCH, NULL,
     "Remove what the database no longer has, whatever the guards say."},
    {"dry_run", FLAG_SWITCH, NULL, "Report the drift, and change nothing."},
    {0},
};

const command reconcile_command = {
    .name = "reconcile",
    .operands = "[SOURCE]...",
    .summary = "Compare sources with their databases, and repair what differs.",
    .description =
        "With no name, every source that has a `query`. It works with or without a server. "
        "Removals that trip a guard are held, and the exit status is 3.",
    .flags = flags,
    .examples = (const char *const[]){"reconcile", "reconcile shop --dry-run",
                                      "reconcile shop --force", NULL},
    .run = run_reconcile,
};
