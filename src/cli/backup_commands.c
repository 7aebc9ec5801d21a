/* `verify`, `backup`, `restore` and `resume`. */
#include "backup/backup.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/progress_bar.h"

#include <stdio.h>
#include <unistd.h>

static void write_names(buffer *page, json_object *names)
{
    for (size_t i = 0; i < json_length(names); i++)
        buffer_printf(page, "%s%s", i > 0 ? ", " : "",
                      json_object_get_string(json_object_array_get_idx(names, i)));
}

static void write_extent(buffer *page, const char *verb, json_object *report)
{
    buffer_printf(page, "%s ", verb);
    count_write(page, (int64_t)json_length(json_member(report, "catalogs")), "catalog");
    buffer_append_string(page, " (");
    count_write(page, json_member_integer(report, "files"), "file");
    buffer_append_string(page, ", ");
    bytes_write(page, json_member_integer(report, "bytes"));
    buffer_append_byte(page, ')');
}

static void write_damage(buffer *page, json_object *report)
{
    json_object *repaired = json_member(report, "repaired");
    json_object *damaged = json_member(report, "damaged");

    for (size_t i = 0; i < json_length(repaired); i++) {
        json_object *item = json_object_array_get_idx(repaired, i);
        bool is_lost = slice_is(json_slice(json_member(item, "state")), "lost");

        buffer_printf(page, "%s %s, which %s.\n", is_lost ? "Gave up what was lost in" : "Replaced",
                      json_member_string(item, "path"), json_member_string(item, "problem"));
    }
    for (size_t i = 0; i < json_length(damaged); i++) {
        json_object *item = json_object_array_get_idx(damaged, i);

        buffer_printf(page, "%s %s\n  %s", json_member_string(item, "path"),
                      json_member_string(item, "problem"), json_member_string(item, "kind"));
        if (json_member(item, "source") != NULL)
            buffer_printf(page, " of the source %s", json_member_string(item, "source"));
        if (json_member(item, "catalog") != NULL)
            buffer_printf(page, " in the catalog %s", json_member_string(item, "catalog"));
        buffer_printf(page, ", %s: %s\n", json_member_string(item, "state"),
                      json_member_string(item, "remedy"));
    }
}

static bool has_damage(json_object *report)
{
    return json_length(json_member(report, "damaged")) > 0;
}

static exit_status run_verify(const invocation *call)
{
    progress_bar bar;
    const verify_options options = {json_member_string(call->globals, "catalog"),
                                    invocation_is_on(call, "repair"),
                                    invocation_is_on(call, "force"), &bar.listener};
    json_object *report;
    buffer page = {0};
    error err;

    if (options.gives_up_lost && !options.repairs)
        return command_fail(error_set(&err, STATUS_INVALID, "--force goes only with --repair"),
                            &err);
    progress_bar_start(&bar);

    status result = verify_run(&report, call->address.data_folder, &options, &err);
    bool is_damaged = has_damage(report);

    progress_bar_finish(&bar);
    write_damage(&page, report);
    write_extent(&page, "Checked", report);
    buffer_append_string(&page, is_damaged ? ", and found " : ". All is sound.\n");
    if (is_damaged) {
        count_write(&page, (int64_t)json_length(json_member(report, "damaged")), "fault");
        buffer_append_string(&page, ".\n");
    }

    exit_status outcome = command_finish(call, result, report, &page, &err);

    return is_damaged ? EXIT_FAILED : outcome;
}

/* *out is NULL for `-`, which is `stream`. */
static status read_file_operand(const char **out, const invocation *call, int stream, error *err)
{
    const char *name = call->command->name;

    if (call->operands.count != 1 || call->operands.items[0][0] == '\0')
        return error_set(err, STATUS_INVALID, "name one file, as in `aisle %s shop.tar.zst`", name);
    if (json_member(call->globals, "catalog") != NULL)
        return error_set(err, STATUS_INVALID, "%s takes the whole data folder; leave out --catalog",
                         name);
    *out = strcmp(call->operands.items[0], "-") != 0 ? call->operands.items[0] : NULL;
    if (*out == NULL && isatty(stream))
        return error_set(err, STATUS_INVALID,
                         "an archive cannot pass through a terminal; name a file, or use a pipe");
    return STATUS_OK;
}

static void note_lines(slice text)
{
    for (slice line; slice_split(&line, &text, '\n') && line.length > 0;)
        output_note("%.*s", SLICE_ARGUMENTS(line));
}

static exit_status run_backup(const invocation *call)
{
    progress_bar bar;
    backup_options options = {.take = output_take, .progress = &bar.listener};
    json_object *report;
    buffer page = {0};
    error err;
    status result = read_file_operand(&options.path, call, STDOUT_FILENO, &err);

    if (result != STATUS_OK)
        return command_fail(result, &err);
    progress_bar_start(&bar);
    result = backup_run(&report, call->address.data_folder, &options, &err);
    progress_bar_finish(&bar);
    if (result != STATUS_OK)
        return command_fail(result, &err);

    bool is_damaged = has_damage(report);

    if (call->wants_json) {
        json_write_tree(&page, report);
        buffer_append_byte(&page, '\n');
    } else if (is_damaged) {
        write_damage(&page, report);
    } else {
        write_extent(&page, "Backed up", report);
        buffer_append_string(&page, " in ");
        bytes_write(&page, json_member_integer(report, "archive_bytes"));
        buffer_append_string(&page, ".\n");
    }
    if (options.path != NULL)
        output_write(buffer_slice(&page));
    else if (call->wants_json)
        fputs(buffer_string(&page), stderr); /* a note would cut a long one */
    else
        note_lines(buffer_slice(&page));
    if (is_damaged)
        output_complain("no backup was made, since the data is damaged; mend that and try again");
    buffer_free(&page);
    json_object_put(report);
    return is_damaged ? EXIT_FAILED : EXIT_DONE;
}

static exit_status run_restore(const invocation *call)
{
    progress_bar bar;
    restore_options options = {NULL, invocation_is_on(call, "resume"), &bar.listener};
    json_object *report;
    buffer page = {0};
    error err;
    status result = read_file_operand(&options.path, call, STDIN_FILENO, &err);

    if (result != STATUS_OK)
        return command_fail(result, &err);
    progress_bar_start(&bar);
    result = restore_run(&report, call->address.data_folder, &options, &err);
    progress_bar_finish(&bar);
    if (json_length(json_member(report, "paused")) > 0) {
        write_names(&page, json_member(report, "paused"));
        output_note("warning: the live sources and deliveries of %s are paused, so as to take none "
                    "from the original; once that has stopped, run `aisle resume`",
                    buffer_string(&page));
        buffer_clear(&page);
    }
    write_extent(&page, "Restored", report);
    buffer_printf(&page, " into %s, as of %.*s.\n", call->address.data_folder,
                  SLICE_ARGUMENTS(json_slice(json_member(report, "created_at"))));
    return command_finish(call, result, report, &page, &err);
}

static exit_status run_resume(const invocation *call)
{
    json_object *report;
    buffer page = {0};
    error err;
    status result = resume_run(&report, call->address.data_folder,
                               json_member_string(call->globals, "catalog"), &err);
    json_object *resumed = json_member(report, "resumed");

    buffer_append_string(&page, json_length(resumed) > 0 ? "Resumed " : "Nothing was paused");
    write_names(&page, resumed);
    buffer_append_string(&page, ".\n");
    return command_finish(call, result, report, &page, &err);
}

static const flag verify_flags[] = {
    {"repair", FLAG_SWITCH, NULL, "Rebuild a damaged index, and forget damaged files not in use."},
    {"force", FLAG_SWITCH, NULL, "With --repair, give up damaged writes and fixed prices too."},
    {0},
};

const command verify_command = {
    .name = "verify",
    .summary = "Check all stored data against its checksums.",
    .description = "It reads every catalog, or the one of --catalog, while servers go on. It names "
                   "each damaged file with the way out, and then exits with 1.",
    .flags = verify_flags,
    .examples = (const char *const[]){"verify", "verify --catalog germany --repair", NULL},
    .run = run_verify,
};

const command backup_command = {
    .name = "backup",
    .operands = "FILE|-",
    .summary = "Copy the data folder into one archive, while it is in use.",
    .description = "The archive has every write that was acknowledged before the command began. "
                   "All is verified on the way, and damaged data makes no backup.",
    .examples = (const char *const[]){"backup shop.tar.zst", "backup - > shop.tar.zst", NULL},
    .run = run_backup,
};

static const flag restore_flags[] = {
    {"resume", FLAG_SWITCH, NULL, "The original has stopped: pause nothing."},
    {0},
};

const command restore_command = {
    .name = "restore",
    .operands = "FILE|-",
    .summary = "Fill an empty data folder from a backup.",
    .description = "It restores all or nothing, and the folder can be served at once. Live sources "
                   "and deliveries stay paused until `aisle resume`.",
    .flags = restore_flags,
    .examples = (const char *const[]){"restore shop.tar.zst --data copy",
                                      "restore shop.tar.zst --resume", NULL},
    .run = run_restore,
};

const command resume_command = {
    .name = "resume",
    .summary = "Let a restored folder follow live sources and deliver prices.",
    .description = "Stop the original first, since both would use the same slots, queues and "
                   "receivers. It resumes every catalog, or the one of --catalog. Databases are "
                   "read again, and every price is sent again.",
    .examples = (const char *const[]){"resume", NULL},
    .run = run_resume,
};
