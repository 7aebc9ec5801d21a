#include "cli/cluster_update.h"

#include "cli/output.h"
#include "cli/progress_bar.h"
#include "cli/terminal.h"
#include "jobs/publish_now.h"
#include "release/schema_config.h"

#include <stdio.h>

enum { MILLISECONDS_PER_SECOND = 1000 };

static const struct {
    const command *given;
    const char *action; /* its first operand, or NULL for any */
} changing[] = {
    {&import_command, NULL},          {&approve_command, NULL},
    {&rollback_command, NULL},        {&reindex_command, NULL},
    {&reconcile_command, NULL},       {&apply_command, NULL},
    {&write_command, NULL},           {&resume_command, NULL},
    {&sources_command, "remove"},     {&dead_letters_command, "replay"},
    {&jobs_command, "run"},           {&pricing_command, "restore"},
    {&rates_command, "update"},       {&rates_command, "approve"},
    {&popularity_command, "update"},  {&fixed_prices_command, "load"},
    {&fixed_prices_command, "clear"},
};

static bool changes_what_is_served(const invocation *call, exit_status outcome)
{
    const char *first = call->operands.count > 0 ? call->operands.items[0] : "";

    /* What has changed since the slices were filled. */
    if (call->command == &publish_command)
        return invocation_is_on(call, "finish") && outcome == EXIT_DONE;
    for (size_t i = 0; i < COUNT_OF(changing); i++) {
        if (changing[i].given == call->command &&
            (changing[i].action == NULL || strcmp(changing[i].action, first) == 0))
            return !invocation_is_on(call, "dry_run");
    }
    return false;
}

static void tell_of_work(const invocation *call, json_object *report)
{
    slice action = json_slice(json_member(report, "action"));
    bool is_built = slice_is(action, "built");
    buffer products = {0};

    if (!is_built && !slice_is(action, "updated"))
        return;
    count_write(&products, json_member_integer(report, "written"),
                schema_config_noun(&call->address).group);
    output_note(is_built ? "The cluster now searches %s, after writing %s."
                         : "The cluster's index %s is up to date, after writing %s.",
                json_member_string(report, "index"), buffer_string(&products));
    buffer_free(&products);
}

exit_status cluster_update_after(const invocation *call, exit_status outcome)
{
    json_object *report;
    progress_bar bar;
    error err;

    /* One that failed may still have released some of its sources, or applied some lines. */
    if (outcome == EXIT_WRONG_USAGE || !changes_what_is_served(call, outcome))
        return outcome;
    (void)fflush(stdout);
    progress_bar_start(&bar);

    status result = publish_now(&report, &call->address, (publish_wishes){0}, &bar.listener, &err);

    progress_bar_finish(&bar);
    if (!call->wants_json)
        tell_of_work(call, report);
    json_object_put(report);
    if (result == STATUS_OK)
        return outcome;
    output_note("aisle: the cluster is behind: %s", err.message);
    if (result == STATUS_FORBIDDEN)
        return outcome;
    output_note("aisle: what was changed is stored; a running server sends it as soon as it can, "
                "and so does `aisle publish`");

    /* Live changes are accepted whatever the cluster does, as they are over HTTP. */
    return call->command == &write_command ? outcome : EXIT_FAILED;
}

void cluster_update_write_status(buffer *page, json_object *report)
{
    if (report == NULL)
        return;

    const char *index = json_member_string(report, "index");
    slice state = json_slice(json_member(report, "state"));
    int64_t lag = json_member_integer(report, "lag_ms") / MILLISECONDS_PER_SECOND;

    buffer_printf(page, "Cluster   %s, ", index != NULL ? index : "no index yet");
    if (slice_is(state, "up_to_date"))
        buffer_append_string(page, "up to date\n");
    else
        buffer_printf(page, "%.*s, with a lag of %s s\n", SLICE_ARGUMENTS(state),
                      count_format(lag).digits);
    if (json_member(report, "last_error") == NULL)
        return;
    buffer_printf(page, "          Last error, at %s: ", json_member_string(report, "failed_at"));
    terminal_append_line(page, json_slice(json_member(report, "last_error")));
    buffer_append_byte(page, '\n');
}
