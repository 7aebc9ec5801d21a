#include "cli/drift_page.h"

#include "cli/output.h"
#include "cli/terminal.h"

static void write_count(buffer *out, json_object *report, const char *name,
                        const char *examples_name)
{
    json_object *examples = json_member(json_member(report, "examples"), examples_name);
    int64_t count = json_member_integer(report, name);

    if (count == 0)
        return;
    buffer_printf(out, "  %s %s", count_format(count).digits, name);
    for (size_t i = 0; i < json_length(examples); i++) {
        buffer_append_string(out, i > 0 ? ", " : ": ");
        terminal_append_line(out, slice_excerpt(json_slice(listed_item(examples, i))));
    }
    buffer_append_string(out, count > (int64_t)json_length(examples) ? ", ...\n" : "\n");
}

static void write_outcome(buffer *out, json_object *report)
{
    const char *source = json_member_string(report, "source");
    const char *verdict = json_member_string(report, "status");
    json_object *reasons = json_member(report, "reasons");
    int64_t rejected = json_member_integer(report, "rejected");

    if (json_member(report, "error") != NULL) {
        buffer_append_string(out, "failed: ");
        terminal_append_line(out, json_slice(json_member(report, "error")));
    } else {
        buffer_printf(out, "%s, of ", slice_is(slice_of(verdict), "in_step") ? "in step" : verdict);
        count_write(out, json_member_integer(report, "rows"), "row");
    }
    buffer_append_byte(out, '\n');
    write_count(out, report, "added", "added");
    write_count(out, report, "changed", "changed");
    write_count(out, report, "removed", "removed");
    write_count(out, report, "held", "removed");
    if (rejected > 0)
        buffer_printf(out, "  %s rejected; see `aisle dead-letters list %s`\n",
                      count_format(rejected).digits, source);
    for (size_t i = 0; i < json_length(reasons); i++)
        buffer_printf(out, "  %s\n", json_member_string(listed_item(reasons, i), "message"));
    if (json_length(reasons) > 0)
        buffer_printf(out, "  To remove them, run `aisle reconcile %s --force`.\n", source);
}

void drift_write(buffer *out, json_object *report)
{
    buffer_printf(out, "%s: ", json_member_string(report, "source"));
    write_outcome(out, report);
}

void drift_write_last(buffer *out, json_object *report)
{
    if (json_member(report, "rows") == NULL)
        return;
    buffer_printf(out, "\n%s was compared with its database at %s: ",
                  json_member_string(report, "source"), json_member_string(report, "at"));
    write_outcome(out, report);
}
