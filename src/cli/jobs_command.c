#include "cli/command.h"
#include "cli/output.h"
#include "cli/table.h"
#include "jobs/jobs.h"

#include <sys/resource.h>

enum { BACKGROUND_NICENESS = 10, COUNT = COLUMN_COUNT | COLUMN_RIGHT };

static const table_member job_members[] = {
    {"id", "Job", COLUMN_RIGHT},
    {"channel", "Channel", COLUMN_CUT},
    {"target", "Target", COLUMN_CUT},
    {"state", "State", COLUMN_PLAIN},
    {"done", "Sent", COUNT},
    {"total", "Of", COUNT},
    {"failures", "Failures", COUNT},
    {"cause", "Cause", COLUMN_OPTIONAL},
    {"created_at", "Started", COLUMN_OPTIONAL},
    {0},
};

/* Messages go below a table, which would cut them. */
static void write_messages(buffer *page, json_object *rows, const char *name_member,
                           const char *message_member, const char *noun)
{
    for (size_t i = 0; i < json_length(rows); i++) {
        json_object *row = json_object_array_get_idx(rows, i);

        if (json_member(row, message_member) != NULL)
            buffer_printf(page, "%s %s: %s\n", noun,
                          json_object_get_string(json_member(row, name_member)),
                          json_member_string(row, message_member));
    }
}

static void write_overview(buffer *page, json_object *report)
{
    static const table_member members[] = {
        {"channel", "Channel", COLUMN_CUT},
        {"target", "Target", COLUMN_CUT},
        {"state", "State", COLUMN_PLAIN},
        {"prices", "Prices", COUNT},
        {"waiting", "Waiting", COUNT},
        {"next_change_at", "Next change", COLUMN_OPTIONAL},
        {0},
    };
    json_object *targets = json_member(report, "targets");
    json_object *jobs = json_member(report, "jobs");

    if (json_length(targets) > 0)
        table_write_objects(page, members, targets);
    else
        buffer_append_string(page, "No channel has a target; its setting `deliver` names one.\n");
    write_messages(page, targets, "channel", "error", "Channel");
    for (size_t i = 0; i < json_length(targets); i++) {
        json_object *target = json_object_array_get_idx(targets, i);

        if (json_member_integer(target, "too_large") == 0)
            continue;
        buffer_printf(page, "Channel %s: left out, for a price past the largest amount: ",
                      json_member_string(target, "channel"));
        count_write(page, json_member_integer(target, "too_large"), "offer");
        buffer_append_byte(page, '\n');
    }
    if (json_length(jobs) > 0) {
        buffer_append_byte(page, '\n');
        table_write_objects(page, job_members, jobs);
    }
    write_messages(page, jobs, "id", "webhook_error", "Job");
}

static void write_job(buffer *page, json_object *report)
{
    static const table_member members[] = {
        {"number", "Task", COLUMN_RIGHT},
        {"done", "Sent", COUNT},
        {"total", "Of", COUNT},
        {"failures", "Failures", COUNT},
        {0},
    };
    json_object *alone = json_object_new_array();

    json_object_array_add(alone, json_object_get(report));
    table_write_objects(page, job_members, alone);
    write_messages(page, alone, "id", "webhook_error", "Job");
    buffer_append_byte(page, '\n');
    table_write_objects(page, members, json_member(report, "tasks"));
    write_messages(page, json_member(report, "tasks"), "number", "last_error", "Task");
    json_object_put(alone);
}

static void write_resend(buffer *page, json_object *report)
{
    buffer_append_string(page, "Every price will be sent again to ");
    count_write(page, (int64_t)json_length(json_member(report, "targets")), "target");
    buffer_append_string(page, ", by the server or by `aisle jobs run`.\n");
}

static exit_status judge(json_object *report)
{
    json_object *targets = json_member(report, "targets");
    exit_status verdict = EXIT_DONE;

    for (size_t i = 0; i < json_length(targets); i++) {
        json_object *target = json_object_array_get_idx(targets, i);

        if (json_member(target, "error") != NULL) {
            output_note("aisle: %s is behind on %s: %s", json_member_string(target, "target"),
                        json_member_string(target, "channel"), json_member_string(target, "error"));
            verdict = EXIT_FAILED;
        }
    }
    return verdict;
}

static status act(json_object **report, buffer *page, const invocation *call, error *err)
{
    const catalog_address *address = &call->address;
    json_object *channel_name = json_member(call->flags, "channel");
    int64_t limit = JOBS_DEFAULT_LIMIT;
    status result = invocation_integer(&limit, call, "limit", 0, JOBS_MOST_LIMIT, err);

    if (result != STATUS_OK)
        return result;
    if (invocation_is_action(call, "resend", 0)) {
        if ((result = jobs_resend(report, address, json_slice(channel_name), err)) == STATUS_OK)
            write_resend(page, *report);
        return result;
    }
    if (channel_name != NULL)
        return error_set(err, STATUS_INVALID, "--channel goes only with `jobs resend`");
    if (invocation_is_action(call, "show", 1)) {
        if ((result = jobs_show(report, address, slice_of(call->operands.items[1]), err)) ==
            STATUS_OK)
            write_job(page, *report);
        return result;
    }
    if (invocation_is_action(call, "run", 0)) {
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + BACKGROUND_NICENESS);
        result = jobs_run_due(report, address, limit, err);
    } else if (call->operands.count == 0 || invocation_is_action(call, "list", 0)) {
        result = jobs_list(report, address, limit, err);
    } else {
        return error_set(err, STATUS_INVALID,
                         "use `jobs`, `jobs show ID`, `jobs run` or `jobs resend`");
    }
    if (result == STATUS_OK)
        write_overview(page, *report);
    return result;
}

static exit_status run_jobs(const invocation *call)
{
    json_object *report = NULL;
    buffer page = {0};
    error err;
    status result = act(&report, &page, call, &err);
    exit_status verdict = EXIT_DONE;

    if (result != STATUS_OK)
        verdict = command_fail(result, &err);
    else if (call->wants_json)
        output_json(report);
    else
        output_send(&page);
    if (result == STATUS_OK && invocation_is_action(call, "run", 0))
        verdict = judge(report);
    buffer_free(&page);
    json_object_put(report);
    return verdict;
}

static const flag flags[] = {
    {"limit", FLAG_VALUE, "N", "How many of the latest jobs to list. Default: 20."},
    {"channel", FLAG_VALUE, "NAME", "The channel to resend. Default: all."},
    {0},
};

static const char *const examples[] = {
    "jobs", "jobs show 12", "jobs run", "jobs resend --channel de", NULL,
};

const command jobs_command = {
    .name = "jobs",
    .operands = "[show ID | run | resend]",
    .summary = "Show and run the deliveries of prices, and a cluster's updates.",
    .description = "A server sends changed prices to each channel's targets by itself. `run` does "
                   "so once without a server, and fails if a target stays behind. `resend` has "
                   "every price sent again.",
    .flags = flags,
    .examples = examples,
    .run = run_jobs,
};
