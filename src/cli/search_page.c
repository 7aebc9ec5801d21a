#include "cli/search_page.h"

#include "cli/hit_notes.h"
#include "cli/hits_table.h"
#include "cli/output.h"
#include "cli/records_table.h"
#include "cli/terminal.h"

enum { GAP = 2, WIDEST_FACET_NAME = 20 };

/* A line breaks between values, so that each stays beside its count. */
static void write_facet_values(buffer *out, json_object *values, size_t indent, size_t columns)
{
    buffer entry = {0};
    size_t used = indent;

    for (size_t i = 0; i < json_length(values); i++) {
        json_object *counted = json_object_array_get_idx(values, i);

        buffer_clear(&entry);
        terminal_append_line(&entry, json_slice(json_member(counted, "value")));
        buffer_printf(&entry, " (%s)", count_format(json_member_integer(counted, "count")).digits);

        size_t width = terminal_width(buffer_slice(&entry));
        size_t gap = i > 0 ? GAP : 0;

        if (i > 0 && columns > 0 && used + gap + width > columns) {
            buffer_append_byte(out, '\n');
            used = 0;
            gap = indent;
        }
        terminal_append_spaces(out, gap);
        buffer_append(out, buffer_slice(&entry));
        used += gap + width;
    }
    buffer_free(&entry);
}

static void write_facet(buffer *out, json_object *facet, size_t indent, size_t columns)
{
    if (json_length(facet) > 0)
        write_facet_values(out, facet, indent, columns);
    else if (json_member(facet, "min") != NULL)
        buffer_printf(out, "%s to %s", json_member_string(facet, "min"),
                      json_member_string(facet, "max"));
    else
        buffer_append_string(out, "no values");
    buffer_append_byte(out, '\n');
}

static void write_facets(buffer *out, json_object *facets, size_t columns)
{
    size_t widest = 0;

    if (facets == NULL || json_object_object_length(facets) == 0)
        return;
    json_object_object_foreach (facets, measured, unused) {
        (void)unused;
        widest = MAXIMUM(widest, MINIMUM(terminal_width(slice_of(measured)), WIDEST_FACET_NAME));
    }
    json_object_object_foreach (facets, name, facet) {
        size_t width = terminal_width(slice_of(name));

        terminal_append_line(out, slice_of(name));
        terminal_append_spaces(out, widest - MINIMUM(width, widest) + GAP);
        write_facet(out, facet, widest + GAP, columns);
    }
    buffer_append_byte(out, '\n');
}

static void write_relaxation(buffer *out, json_object *relaxed)
{
    static const char *const reasons[][2] = {
        {"typo", "a typo corrected"},   {"split", "a word split in two"},
        {"prefix", "a word completed"}, {"joined", "words joined"},
        {"fewer_words", "fewer words"},
    };
    slice reason = json_slice(json_member(relaxed, "reason"));
    slice said = reason;

    if (relaxed == NULL)
        return;
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        said = slice_is(reason, reasons[i][0]) ? slice_of(reasons[i][1]) : said;
    buffer_append_string(out, "Too little matches as typed. Showing \"");
    terminal_append_line(out, json_slice(json_member(relaxed, "q")));
    buffer_printf(out, "\" (%.*s).\n\n", SLICE_ARGUMENTS(said));
}

static void write_steering(buffer *out, json_object *answer)
{
    static const char *const lines[][2] = {
        {"rules", "Rules: "}, {"rewritten", "Rewritten to: "}, {"redirect", "Redirect to: "}};
    size_t start = out->length;
    buffer value = {0};

    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        if (json_member(answer, lines[i][0]) == NULL)
            continue;
        buffer_clear(&value);
        listed_value_write(&value, json_member(answer, lines[i][0]));
        buffer_append_string(out, lines[i][1]);
        terminal_append_line(out, value.length > 0 ? buffer_slice(&value) : SLICE("(no words)"));
        buffer_append_byte(out, '\n');
    }
    buffer_append_string(out, out->length > start ? "\n" : "");
    buffer_free(&value);
}

static void write_totals(buffer *out, json_object *answer, const char *noun)
{
    int64_t shown = (int64_t)json_length(json_member(answer, "hits"));
    int64_t total = json_member_integer(answer, "total");

    if (shown < total)
        buffer_printf(out, "%s of ", count_format(shown).digits);
    count_write(out, total, noun);
    buffer_printf(out, " (release %s, %.1f ms)\n", json_member_string(answer, "release"),
                  json_object_get_double(json_member(answer, "took_ms")));
    if (json_member(answer, "next") != NULL)
        buffer_printf(out, "Next page: --cursor %s\n", json_member_string(answer, "next"));
}

void search_page_write_changes(buffer *out, json_object *answer)
{
    write_steering(out, answer);
    write_relaxation(out, json_member(answer, "relaxed"));
}

typedef void (*table_writer)(buffer *out, json_object *hits, json_object *parameters,
                             size_t columns);

static void write_hits(buffer *out, json_object *answer, json_object *parameters, size_t columns,
                       table_writer write_table)
{
    json_object *hits = json_member(answer, "hits");

    search_page_write_changes(out, answer);
    if (json_length(hits) > 0)
        write_table(out, hits, parameters, columns);
    hit_notes_write(out, hits);
    write_facets(out, json_member(answer, "facets"), columns);
}

void search_page_write(buffer *out, json_object *answer, json_object *parameters, size_t columns)
{
    bool counts_offers = slice_is(json_slice(json_member(parameters, "group")), "none");

    write_hits(out, answer, parameters, columns, hits_table_write);
    write_totals(out, answer, counts_offers ? "offer" : "product");
}

void search_page_write_records(buffer *out, json_object *answer, json_object *parameters,
                               size_t columns)
{
    write_hits(out, answer, parameters, columns, records_table_write);
    write_totals(out, answer, "record");
}
