#include "cli/config_file.h"
#include "cli/import_summary.h"
#include "cli/output.h"
#include "cli/preview_page.h"
#include "cli/progress_bar.h"
#include "cli/terminal.h"
#include "release/pricing_preview.h"
#include "release/schema_config.h"
#include "release/sources.h"
#include "sync/connectors.h"
#include "sync/live_retire.h"

#include <libgen.h>

enum { MOST_SHOWN_CHANGES = 30 };

/* Paths start at the file's folder, wherever Aisle is later run from. */
static void anchor_paths(json_object *document, const char *path)
{
    char *copy = memory_copy_string(path);
    char *folder = realpath(dirname(copy), NULL);
    json_object *rates = json_member(json_member(document, "pricing"), "rates");

    if (folder != NULL) {
        sources_section_anchor(document, folder);
        config_anchor_paths(json_member(json_member(rates, "fetch"), "path"), folder);
    }
    free(folder);
    free(copy);
}

static status read_document(json_object **out, const char *path, const catalog_address *address,
                            error *err)
{
    status result = config_file_read(out, path, err);

    if (result == STATUS_OK &&
        (result = apply_check(*out, address, connector_check_source, err)) != STATUS_OK)
        error_prefix(err, "%s: ", config_file_name(path));
    if (result == STATUS_OK)
        anchor_paths(*out, path);
    return result;
}

static void write_value(buffer *out, json_object *value)
{
    enum { WIDEST_VALUE = 60 };
    slice text = value != NULL ? json_text(value) : SLICE("unset");
    slice shown = terminal_fit(text, WIDEST_VALUE);

    buffer_append(out, shown);
    buffer_append_string(out, shown.length < text.length ? "..." : "");
}

static void write_section(buffer *out, json_object *section)
{
    json_object *changes = json_member(section, "changes");
    json_object *effects = json_member(section, "effects");

    buffer_printf(out, "%s: %s\n", json_member_string(section, "section"),
                  json_member_string(section, "status"));
    for (size_t i = 0; i < MINIMUM(json_length(changes), MOST_SHOWN_CHANGES); i++) {
        json_object *listed = json_object_array_get_idx(changes, i);

        buffer_printf(out, "  %s: ", json_member_string(listed, "path"));
        write_value(out, json_member(listed, "from"));
        buffer_append_string(out, " -> ");
        write_value(out, json_member(listed, "to"));
        buffer_append_byte(out, '\n');
    }
    if (json_length(changes) > MOST_SHOWN_CHANGES)
        buffer_printf(out, "  and %zu more, which --json lists\n",
                      json_length(changes) - MOST_SHOWN_CHANGES);
    for (size_t i = 0; i < json_length(effects); i++)
        buffer_printf(out, "  %s\n", json_object_get_string(json_object_array_get_idx(effects, i)));
}

static void print_report(const invocation *call, json_object *report)
{
    json_object *sections = json_member(report, "sections");
    buffer page = {0};

    if (call->wants_json) {
        output_json(report);
        return;
    }
    for (size_t i = 0; i < json_length(sections); i++)
        write_section(&page, json_object_array_get_idx(sections, i));
    buffer_append_byte(&page, '\n');
    preview_page_write(&page, json_member(report, "preview"));
    import_summary_write_table(&page, report, schema_config_noun(&call->address));
    buffer_printf(&page, "%sThe configuration of catalog %s is at revision %s.\n",
                  invocation_is_on(call, "dry_run") ? "This was a dry run. " : "",
                  call->address.name, json_member_string(report, "revision"));
    output_send(&page);
}

static bool is_used_rightly(const invocation *call)
{
    if (call->operands.count != 1) {
        output_complain("apply takes one file, as in `aisle apply shop.yaml`");
        return false;
    }
    if (json_member(call->flags, "at") != NULL && !invocation_is_on(call, "dry_run")) {
        output_complain("--at goes with --dry-run; to start a rule later, give it `starts`");
        return false;
    }
    return true;
}

static exit_status run_apply(const invocation *call)
{
    json_object *report = NULL;
    progress_bar bar;
    apply_options options = {
        .author = invocation_user(),
        .is_dry_run = invocation_is_on(call, "dry_run"),
        .check_live = connector_check_source,
        .prunes = invocation_is_on(call, "prune"),
        .progress = &bar.listener,
    };
    error err;

    if (!is_used_rightly(call))
        return EXIT_WRONG_USAGE;
    if (preview_read_time(&options.preview_at, json_slice(json_member(call->flags, "at")), &err) !=
        STATUS_OK)
        return command_fail(STATUS_INVALID, &err);
    progress_bar_start(&bar);

    status result = read_document(&options.document, call->operands.items[0], &call->address, &err);

    if (result == STATUS_OK)
        result = apply_run(&report, &call->address, &options, &err);
    progress_bar_finish(&bar);
    if (report != NULL)
        json_set_integer(call->made, "revision", json_member_integer(report, "revision"));
    if (result == STATUS_OK && !options.is_dry_run &&
        json_object_object_get_ex(options.document, "sources", NULL))
        live_retire_all(&call->address, output_complain);

    exit_status verdict = result == STATUS_OK
                              ? import_summary_warn(report, schema_config_noun(&call->address))
                              : EXIT_FAILED;

    if (result == STATUS_OK)
        print_report(call, report);
    else
        output_complain(err.message);
    output_warnings(json_member(report, "warnings"));
    json_object_put(report);
    json_object_put(options.document);
    return verdict;
}

static const flag flags[] = {
    {"dry_run", FLAG_SWITCH, NULL, "Show the effect, and change nothing."},
    {"at", FLAG_VALUE, "TIME", "The time at which a dry run compares prices. Default: now."},
    {"prune", FLAG_SWITCH, NULL, "Allow dropping the sources that the file no longer has."},
    {0},
};

const command apply_command = {
    .name = "apply",
    .operands = "FILE|-",
    .summary = "Load a configuration from YAML or JSON.",
    .description = "Each top-level section of the file replaces the stored one, all or nothing. A "
                   "stale `revision` is refused. ${NAME} stands for an environment variable, whose "
                   "value is never stored.",
    .flags = flags,
    .examples = (const char *const[]){"apply shop.yaml --dry-run", "apply shop.yaml", NULL},
    .run = run_apply,
};
