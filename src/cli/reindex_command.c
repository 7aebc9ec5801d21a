#include "cli/command.h"
#include "cli/output.h"
#include "cli/progress_bar.h"
#include "release/schema_config.h"

static exit_status run_reindex(const invocation *call)
{
    json_object *report;
    progress_bar bar;
    const reindex_options options = {
        .language = json_member_string(call->flags, "language"),
        .products_by = json_member_string(call->flags, "products_by"),
        .progress = &bar.listener,
    };
    buffer line = {0};
    error err;

    progress_bar_start(&bar);

    status result = reindex_run(&report, &call->address, &options, &err);

    progress_bar_finish(&bar);
    if (result != STATUS_OK)
        return command_fail(result, &err);
    if (call->wants_json) {
        output_json(report);
    } else {
        buffer_append_string(&line, "Indexed ");
        count_write(&line, json_member_integer(report, "offers"),
                    schema_config_noun(&call->address).one);
        buffer_printf(&line, ". Release %s of catalog %s is live.\n",
                      json_member_string(report, "release"), call->address.name);
        output_send(&line);
    }
    json_object_put(report);
    return EXIT_DONE;
}

static const flag flags[] = {
    {"language", FLAG_VALUE, "CODE", "Change the catalog's language, such as to de."},
    {"products_by", FLAG_VALUE, "FIELDS", "Change which offers are one product, as in import."},
    {0},
};

const command reindex_command = {
    .name = "reindex",
    .summary = "Build the index again from the stored offers.",
    .description = "No feed is read. A running server keeps answering, and moves to the new index "
                   "when it is done.",
    .flags = flags,
    .examples = (const char *const[]){"reindex", "reindex --catalog germany --language de", NULL},
    .run = run_reindex,
};
