#include "cli/values_page.h"

#include "cli/search_page.h"
#include "cli/table.h"

static const char *what_is_counted(json_object *parameters)
{
    return slice_is(json_slice(json_member(parameters, "group")), "none") ? "Offers" : "Products";
}

static void write_values(buffer *out, slice heading, json_object *values, const char *counted_items,
                         size_t columns)
{
    text_table grid = {0};

    if (json_length(values) == 0)
        return;
    table_add_column(&grid, heading, COLUMN_CUT);
    table_add_column(&grid, slice_of(counted_items), COLUMN_RIGHT);
    for (size_t i = 0; i < json_length(values); i++) {
        json_object *counted = json_object_array_get_idx(values, i);

        table_add_cell(&grid, json_slice(json_member(counted, "value")));
        table_add_count(&grid, json_member_integer(counted, "count"));
    }
    table_finish(out, &grid, columns);
    buffer_append_byte(out, '\n');
}

static void write_ending(buffer *out, json_object *answer, bool has_any)
{
    const char *outcome = has_any ? "Found as typed" : "Nothing matches";

    if (json_object_get_boolean(json_member(answer, "corrected")))
        outcome = "Found with a typo corrected";
    buffer_printf(out, "%s (release %s, %.1f ms)\n", outcome, json_member_string(answer, "release"),
                  json_object_get_double(json_member(answer, "took_ms")));
}

static void write_suggestions(buffer *out, json_object *answer, const char *counted_items,
                              size_t columns)
{
    static const char *const kinds[][2] = {
        {"completions", "Completion"},
        {"popular", "Popular query"},
        {"brands", "Brand"},
        {"categories", "Category"},
    };
    size_t start = out->length;

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        write_values(out, slice_of(kinds[i][1]), json_member(answer, kinds[i][0]), counted_items,
                     columns);
    write_ending(out, answer, out->length > start);
}

static void write_facet(buffer *out, json_object *answer, const char *counted_items, size_t columns)
{
    json_object *values = json_member(answer, "values");

    search_page_write_changes(out, answer);
    write_values(out, json_slice(json_member(answer, "field")), values, counted_items, columns);
    write_ending(out, answer, json_length(values) > 0);
}

void suggestions_page_write(buffer *out, json_object *answer, json_object *parameters,
                            size_t columns)
{
    write_suggestions(out, answer, what_is_counted(parameters), columns);
}

void suggestions_page_write_records(buffer *out, json_object *answer, json_object *parameters,
                                    size_t columns)
{
    (void)parameters;
    write_suggestions(out, answer, "Records", columns);
}

void facet_page_write(buffer *out, json_object *answer, json_object *parameters, size_t columns)
{
    write_facet(out, answer, what_is_counted(parameters), columns);
}

void facet_page_write_records(buffer *out, json_object *answer, json_object *parameters,
                              size_t columns)
{
    (void)parameters;
    write_facet(out, answer, "Records", columns);
}
