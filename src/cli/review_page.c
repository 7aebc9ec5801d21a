#include "cli/review_page.h"

#include "cli/output.h"
#include "cli/terminal.h"

#include <unistd.h>

enum { MOST_DETAILED = 3, STATUS_WIDTH = 9, WIDEST_NAME = 24, GAP = 2 };

static bool is_held(json_object *source)
{
    return json_member(source, "reasons") != NULL;
}

static bool is_followed(json_object *source)
{
    return json_member(source, "type") != NULL;
}

/* The first line of a headline follows the source's name, and the others stand under it. */
static void write_reason(buffer *out, slice text, size_t indent)
{
    buffer harmless = {0};

    if (out->data[out->length - 1] == '\n')
        terminal_append_spaces(out, indent);
    terminal_append_line(&harmless, text);
    terminal_append_wrapped(out, buffer_slice(&harmless), indent, terminal_columns(STDOUT_FILENO));
    buffer_free(&harmless);
}

static void write_last_change(buffer *out, json_object *source, item_noun noun)
{
    static const char *const kinds[] = {"added", "changed", "removed"};
    json_object *difference = json_member(source, "difference");

    count_write(out, json_member_integer(source, "offers"), noun.one);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        int64_t count = json_member_integer(difference, kinds[i]);

        if (count > 0)
            buffer_printf(out, ", %s %s", count_format(count).digits, kinds[i]);
    }
    buffer_append_byte(out, '\n');
}

static void write_headline(buffer *out, json_object *source, size_t name_width, item_noun noun)
{
    json_object *reasons = json_member(
        is_followed(source) ? json_member(source, "reconciliation") : source, "reasons");
    const char *failure = json_member_string(source, "error");
    size_t indent = name_width + GAP + STATUS_WIDTH;

    buffer_printf(out, "%-*s  %-*s", (int)name_width, json_member_string(source, "source"),
                  STATUS_WIDTH, json_member_string(source, "status"));
    for (size_t i = 0; i < json_length(reasons); i++)
        write_reason(out, json_slice(json_member(json_object_array_get_idx(reasons, i), "message")),
                     indent);
    if (failure != NULL) {
        char *text =
            string_format("%s%s", is_held(source) ? "a later import failed: " : "", failure);

        write_reason(out, slice_of(text), indent);
        free(text);
    } else if (json_length(reasons) == 0 && !is_held(source)) {
        write_last_change(out, source, noun);
    }
}

static size_t widest_name(json_object *sources)
{
    size_t widest = 0;

    for (size_t i = 0; i < json_length(sources); i++) {
        slice name = json_slice(json_member(json_object_array_get_idx(sources, i), "source"));

        widest = MAXIMUM(widest, name.length);
    }
    return MINIMUM(widest, WIDEST_NAME);
}

static void write_live_advice(buffer *out, json_object *source, item_noun noun)
{
    const char *name = json_member_string(source, "source");

    if (slice_is(json_slice(json_member(source, "status")), "held"))
        buffer_printf(out,
                      "\nThe live source %s keeps %s that its database no longer has.\n"
                      "`aisle status` shows some, and `aisle reconcile %s --force` removes them.\n",
                      name, noun.many, name);
    else if (json_member(source, "error") != NULL)
        buffer_printf(out,
                      "\nThe live source %s has failed. Correct the cause, and a server tries it "
                      "again.\n`aisle status` shows its state.\n",
                      name);
}

void review_page_write(buffer *out, json_object *sources, bool were_named, item_noun noun)
{
    size_t name_width = widest_name(sources);
    int64_t held = 0;
    int64_t failed = 0;

    if (json_length(sources) == 0)
        buffer_append_string(out, "No import is held, and none has failed.\n");
    for (size_t i = 0; i < json_length(sources); i++) {
        json_object *source = json_object_array_get_idx(sources, i);

        write_headline(out, source, name_width, noun);
        held += is_held(source);
        failed += !is_held(source) && !is_followed(source) && json_member(source, "error") != NULL;
    }
    for (size_t i = 0; i < json_length(sources); i++) {
        json_object *source = json_object_array_get_idx(sources, i);

        if (were_named || (is_held(source) && held <= MOST_DETAILED))
            review_page_write_details(out, source, noun);
    }
    if (held + failed > 0)
        buffer_printf(out, "\n%s held and %s failed. %s see nothing of these imports.\n",
                      count_format(held).digits, count_format(failed).digits, noun.readers);
    if (!were_named && held > MOST_DETAILED)
        buffer_append_string(out, "`aisle review SOURCE` shows what one would change.\n");
    if (held > 0)
        buffer_append_string(out, "Decide with `aisle approve SOURCE` or `aisle reject SOURCE`.\n");
    for (size_t i = 0; i < json_length(sources); i++) {
        if (is_followed(json_object_array_get_idx(sources, i)))
            write_live_advice(out, json_object_array_get_idx(sources, i), noun);
    }
}
