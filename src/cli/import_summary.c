#include "cli/import_summary.h"

#include "base/clock.h"
#include "cli/dry_run_page.h"
#include "cli/output.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "release/schema_config.h"

#include <unistd.h>

static size_t count_with_status(json_object *report, const char *wanted)
{
    json_object *sources = json_member(report, "sources");
    size_t count = 0;

    for (size_t i = 0; i < json_length(sources); i++)
        count += slice_is(json_slice(json_member(json_object_array_get_idx(sources, i), "status")),
                          wanted);
    return count;
}

static void warn_of_source(json_object *source, bool is_dry_run)
{
    const char *name = json_member_string(source, "source");
    json_object *messages = json_member(source, "messages");
    json_object *reasons = json_member(source, "reasons");

    for (size_t i = 0; i < json_length(messages); i++)
        output_note("%s", json_object_get_string(json_object_array_get_idx(messages, i)));
    for (size_t i = 0; i < json_length(reasons); i++)
        output_note("aisle: source %s %s held: %s", name, is_dry_run ? "would be" : "is",
                    json_member_string(json_object_array_get_idx(reasons, i), "message"));
    if (json_member(source, "error") != NULL)
        output_note("aisle: source %s failed: %s", name, json_member_string(source, "error"));
}

exit_status import_summary_warn(json_object *report, item_noun noun)
{
    json_object *sources = json_member(report, "sources");
    bool is_dry_run = json_object_get_boolean(json_member(report, "dry_run"));
    bool is_any_held = count_with_status(report, "held") > 0;

    for (size_t i = 0; i < json_length(sources); i++)
        warn_of_source(json_object_array_get_idx(sources, i), is_dry_run);
    if (json_member(report, "webhook_error") != NULL)
        output_note("aisle: the webhook was not told: %s",
                    json_member_string(report, "webhook_error"));
    if (is_any_held && !is_dry_run)
        output_note("%s do not see what is held. Run `aisle review`, and then `aisle approve "
                    "SOURCE` or `aisle reject SOURCE`.",
                    noun.readers);
    if (json_object_get_boolean(json_member(report, "replaced_sample")))
        output_note("Your %s have replaced the sample shop. `aisle demo` brings it back, in a "
                    "catalog of its own.",
                    noun.many);
    if (count_with_status(report, "failed") > 0)
        return EXIT_FAILED;
    return is_any_held ? EXIT_HELD : EXIT_DONE;
}

void import_summary_write_table(buffer *out, json_object *report, item_noun noun)
{
    const struct {
        const char *member;
        const char *heading;
        bool shows_zero;
    } counts[] = {
        {"offers", noun.heading, true},  {"added", "Added", true},
        {"changed", "Changed", true},    {"removed", "Removed", true},
        {"rejected", "Rejected", false}, {"hidden", "Hidden", false},
        {"warnings", "Warnings", false},
    };
    json_object *sources = json_member(report, "sources");
    text_table grid = {0};

    if (json_length(sources) == 0)
        return;
    table_add_column(&grid, SLICE("Source"), COLUMN_CUT);
    table_add_column(&grid, SLICE("Status"), COLUMN_PLAIN);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        table_add_column(&grid, slice_of(counts[i].heading), COLUMN_RIGHT | COLUMN_OPTIONAL);
    for (size_t row = 0; row < json_length(sources); row++) {
        json_object *source = json_object_array_get_idx(sources, row);

        table_add_cell(&grid, json_slice(json_member(source, "source")));
        table_add_cell(&grid, json_slice(json_member(source, "status")));
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            json_object *count = json_member(source, counts[i].member);

            if (count != NULL && (json_object_get_int64(count) > 0 || counts[i].shows_zero))
                table_add_count(&grid, json_object_get_int64(count));
            else
                table_add_cell(&grid, SLICE(""));
        }
    }
    table_finish(out, &grid, terminal_columns(STDOUT_FILENO));
    buffer_append_byte(out, '\n');
}

static void write_verdict(buffer *out, json_object *report, const char *name, item_noun noun,
                          double seconds)
{
    const char *release = json_member_string(report, "release");
    size_t changed = count_with_status(report, "released") + count_with_status(report, "removed") +
                     count_with_status(report, "expired");

    if (json_member(report, "dry_run") != NULL)
        buffer_append_string(out, "This was a dry run, and nothing was stored.\n");
    else if (release == NULL)
        buffer_append_string(out, "Nothing was released.\n");
    else if (changed == 0)
        buffer_printf(out, "Catalog %s stays on release %s.\n", name, release);
    else if (json_member(report, "restores") != NULL)
        buffer_printf(out, "Release %s of catalog %s is live, with the %s of release %s.\n",
                      release, name, noun.many, json_member_string(report, "restores"));
    else
        buffer_printf(out, "Release %s of catalog %s is live (%.1f s).\n", release, name, seconds);
}

exit_status import_summary_print(const invocation *call, status outcome, json_object *report,
                                 int64_t start, const error *err)
{
    double seconds = (double)(clock_microseconds() - start) / MICROSECONDS_PER_SECOND;
    buffer page = {0};

    if (outcome != STATUS_OK)
        return command_fail(outcome, err);

    item_noun noun = schema_config_noun(&call->address);
    exit_status verdict = import_summary_warn(report, noun);

    if (call->wants_json) {
        output_json(report);
    } else {
        dry_run_page_write(&page, json_member(report, "sources"));
        import_summary_write_table(&page, report, noun);
        write_verdict(&page, report, call->address.name, noun, seconds);
        output_send(&page);
    }
    json_object_put(report);
    return verdict;
}
