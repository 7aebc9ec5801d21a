#include "cli/hit_notes.h"

#include "cli/hits_table.h"
#include "cli/terminal.h"

static double number_of(json_object *object, const char *name)
{
    return json_object_get_double(json_member(object, name));
}

static void append_member(buffer *out, json_object *object, const char *name)
{
    terminal_append_line(out, json_slice(json_member(object, name)));
}

static void write_word(buffer *out, json_object *word, char sign)
{
    buffer_printf(out, "  %c %-9.4g \"", sign, number_of(word, "score"));
    append_member(out, word, "word");
    if (json_member(word, "field") != NULL)
        buffer_printf(out, "\" in %s (%s)", json_member_string(word, "field"),
                      json_member_string(word, "match"));
    else
        buffer_append_string(out, "\" is missing");
    buffer_printf(out, ", importance %.0f%%\n", 100 * number_of(word, "importance"));
}

/* As a sum to be read from the top: the words add up, and each factor multiplies all before it. */
static void write_explanation(buffer *out, json_object *why)
{
    json_object *words = json_member(why, "words");
    json_object *factors = json_member(why, "factors");

    if (json_length(words) == 0)
        buffer_printf(out, "    %-9d without words\n", 1);
    for (size_t i = 0; i < json_length(words); i++)
        write_word(out, json_object_array_get_idx(words, i), i > 0 ? '+' : ' ');
    for (size_t i = 0; i < json_length(factors); i++) {
        json_object *factor = json_object_array_get_idx(factors, i);

        buffer_printf(out, "  x %-9.4g ", number_of(factor, "factor"));
        append_member(out, factor, "name");
        buffer_append_byte(out, '\n');
    }
    buffer_printf(out, "  = %.4g\n", number_of(why, "score"));
}

static void write_highlights(buffer *out, json_object *fields)
{
    buffer value = {0};

    json_object_object_foreach (fields, name, html) {
        if (json_object_is_type(html, json_type_object)) {
            write_highlights(out, html);
            continue;
        }
        buffer_clear(&value);
        buffer_printf(&value, "%s: ", name);

        size_t start = value.length;

        listed_value_write(&value, html);
        if (value.length == start)
            continue;
        buffer_append_string(out, "  ");
        terminal_append_line(out, buffer_slice(&value));
        buffer_append_byte(out, '\n');
    }
    buffer_free(&value);
}

void hit_notes_write(buffer *out, json_object *hits)
{
    for (size_t i = 0; i < json_length(hits); i++) {
        json_object *hit = json_object_array_get_idx(hits, i);
        json_object *why = json_member(hit, "explain");
        json_object *highlight = json_member(hit, "highlight");

        if (why == NULL && highlight == NULL)
            continue;
        append_member(out, hit, "source");
        buffer_append_byte(out, '/');
        append_member(out, hit, "id");
        buffer_append_string(out, json_member(hit, "title") != NULL ? "  " : "");
        append_member(out, hit, "title");
        buffer_append_byte(out, '\n');
        if (why != NULL)
            write_explanation(out, why);
        if (highlight != NULL)
            write_highlights(out, highlight);
        buffer_append_byte(out, '\n');
    }
}
