#include "cli/cluster_update.h"
#include "cli/output.h"
#include "cli/sources_table.h"
#include "cli/terminal.h"
#include "release/schema_config.h"

static void write_list(buffer *out, json_object *items)
{
    for (size_t i = 0; i < json_length(items); i++) {
        buffer_append_string(out, i > 0 ? ", " : "");
        terminal_append_line(out, json_slice(json_object_array_get_idx(items, i)));
    }
}

static const char *text_of(json_object *report, const char *name)
{
    const char *text = json_member_string(report, name);

    return text != NULL ? text : "none";
}

static void write_catalog(buffer *out, json_object *report, item_noun noun)
{
    json_object *index = json_member(report, "index");
    bool of_records = slice_is(json_slice(json_member(report, "kind")), "records");

    buffer_printf(out, "Catalog   %s\n", text_of(report, "catalog"));
    if (json_member(report, "release") == NULL) {
        buffer_printf(out, "%-10snone yet\n\n", noun.heading);
        return;
    }
    buffer_printf(out, "Language  %s\n", text_of(report, "language"));
    if (json_member(report, "currency") != NULL)
        buffer_printf(out, "Currency  %s\n", text_of(report, "currency"));
    buffer_printf(out, "Release   %s, of %s\n", text_of(report, "release"),
                  text_of(report, "released_at"));
    buffer_printf(out, "%-10s%s", noun.heading,
                  count_format(json_member_integer(report, "offers")).digits);
    if (!of_records) {
        buffer_printf(out, "\nProducts  %s, by ",
                      count_format(json_member_integer(report, "products")).digits);
        write_list(out, json_member(report, "products_by"));
    }
    buffer_append_string(out, "\nIndex     ");
    count_write(out, json_member_integer(index, "segments"), "segment");
    buffer_append_string(out, ", ");
    count_write(out, json_member_integer(index, "deleted"),
                of_records ? "deleted record" : "deleted offer");
    buffer_append_string(out, "\nOn disk   ");
    bytes_write(out, json_member_integer(report, "disk_bytes"));
    buffer_append_byte(out, '\n');
    cluster_update_write_status(out, json_member(report, "cluster"));
    buffer_append_byte(out, '\n');
}

static exit_status run_status(const invocation *call)
{
    json_object *report;
    buffer page = {0};
    error err;
    status result = overview_run(&report, &call->address, &err);

    if (result != STATUS_OK)
        return command_fail(result, &err);
    if (call->wants_json) {
        output_json(report);
    } else {
        item_noun noun = schema_config_noun(&call->address);

        write_catalog(&page, report, noun);
        sources_table_write(&page, json_member(report, "sources"), noun);
        output_send(&page);
    }
    json_object_put(report);
    return EXIT_DONE;
}

const command status_command = {
    .name = "status",
    .summary = "Show the catalog's state at a glance.",
    .description = "That is its settings, its live release, its size and each source's state.",
    .examples = (const char *const[]){"status", "status --catalog germany --json", NULL},
    .run = run_status,
};
