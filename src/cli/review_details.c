#include "cli/output.h"
#include "cli/review_page.h"
#include "cli/table.h"
#include "cli/terminal.h"

#include <unistd.h>

enum { MOST_ROWS = 5 };

/* A table of the first few rows, or nothing if there are none. */
static void write_first_rows(buffer *out, const table_member *members, json_object *rows)
{
    json_object *first = json_object_new_array();

    for (size_t i = 0; i < MINIMUM(json_length(rows), MOST_ROWS); i++)
        json_object_array_add(first, json_object_get(json_object_array_get_idx(rows, i)));
    if (json_length(first) > 0) {
        buffer_append_byte(out, '\n');
        table_write_objects(out, members, first);
    }
    json_object_put(first);
}

static count_text count_of(json_object *object, const char *name)
{
    return count_format(json_member_integer(object, name));
}

static void write_counts(buffer *out, json_object *source, json_object *difference, item_noun noun)
{
    buffer_printf(out, "\n== %s: ", json_member_string(source, "source"));
    if (json_member(source, "snapshot") != NULL)
        buffer_printf(out, "snapshot %s, held since %s\n", json_member_string(source, "snapshot"),
                      json_member_string(source, "held_at"));
    else
        buffer_printf(out, "the live import, of %s\n", json_member_string(source, "imported_at"));
    buffer_printf(out, "%-8s%s -> %s: %s added, %s changed, %s removed\n", noun.heading,
                  count_of(difference, "before").digits, count_of(difference, "after").digits,
                  count_of(difference, "added").digits, count_of(difference, "changed").digits,
                  count_of(difference, "removed").digits);
}

/* One item of a list on a line that starts with `heading`. */
static void write_item(buffer *line, const char *heading, const char *name, int64_t count)
{
    if (count == 0)
        return;
    buffer_append_string(line, line->length > 0 ? ", " : heading);
    terminal_append_line(line, slice_of(name));
    buffer_printf(line, " (%s)", count_format(count).digits);
}

static void finish_line(buffer *out, buffer *line)
{
    if (line->length > 0)
        buffer_printf(out, "%s\n", buffer_string(line));
    buffer_free(line);
}

static void write_prices(buffer *out, json_object *prices)
{
    static const table_member members[] = {
        {"id", "Largest price moves", COLUMN_CUT},
        {"before", "Before", COLUMN_RIGHT},
        {"after", "After", COLUMN_RIGHT},
        {"percent", "%", COLUMN_RIGHT},
        {"title", "Title", COLUMN_CUT},
        {0},
    };
    json_object *bands = json_member(prices, "bands");
    buffer line = {0};

    write_item(&line, "Prices  ", "zero or missing", json_member_integer(prices, "lost"));
    write_item(&line, "Prices  ", "in another currency",
               json_member_integer(prices, "other_currency"));
    for (size_t i = 0; i < json_length(bands); i++) {
        json_object *band = json_object_array_get_idx(bands, i);

        write_item(&line, "Prices  ", json_member_string(band, "band"),
                   json_member_integer(band, "count"));
    }
    finish_line(out, &line);
    write_first_rows(out, members, json_member(prices, "largest"));
}

static void write_fields(buffer *out, json_object *fields)
{
    buffer line = {0};

    if (fields == NULL)
        return;
    json_object_object_foreach (fields, name, count)
        write_item(&line, "\nChanged fields: ", name, json_object_get_int64(count));
    finish_line(out, &line);
}

static void write_changed_examples(buffer *out, json_object *examples)
{
    static const char *const members[] = {"field", "before", "after"};
    text_table grid = {0};

    if (json_length(examples) == 0)
        return;
    table_add_column(&grid, SLICE("Changed, such as"), COLUMN_CUT);
    table_add_column(&grid, SLICE("Field"), COLUMN_CUT);
    table_add_column(&grid, SLICE("Before"), COLUMN_CUT);
    table_add_column(&grid, SLICE("After"), COLUMN_CUT);
    for (size_t i = 0; i < json_length(examples); i++) {
        json_object *example = json_object_array_get_idx(examples, i);
        json_object *changes = json_member(example, "changes");

        for (size_t at = 0; at < json_length(changes); at++) {
            json_object *change = json_object_array_get_idx(changes, at);

            table_add_cell(&grid, at == 0 ? json_slice(json_member(example, "id")) : SLICE(""));
            for (size_t member = 0; member < COUNT_OF(members); member++)
                table_add_cell(&grid, json_slice(json_member(change, members[member])));
        }
    }
    buffer_append_byte(out, '\n');
    table_finish(out, &grid, terminal_columns(STDOUT_FILENO));
}

static void write_examples(buffer *out, const char *heading, json_object *examples)
{
    const table_member members[] = {
        {"id", heading, COLUMN_CUT},
        {"price", "Price", COLUMN_RIGHT | COLUMN_OPTIONAL},
        {"title", "Title", COLUMN_CUT | COLUMN_OPTIONAL},
        {0},
    };

    write_first_rows(out, members, examples);
}

static void write_categories(buffer *out, json_object *categories)
{
    static const table_member members[] = {
        {"category", "Category", COLUMN_CUT},
        {"added", "Added", COLUMN_RIGHT | COLUMN_COUNT},
        {"changed", "Changed", COLUMN_RIGHT | COLUMN_COUNT},
        {"removed", "Removed", COLUMN_RIGHT | COLUMN_COUNT},
        {0},
    };
    bool has_none = json_length(categories) == 1 &&
                    json_member(json_object_array_get_idx(categories, 0), "category") == NULL;

    if (!has_none)
        write_first_rows(out, members, categories);
}

static void write_rejected(buffer *out, json_object *source)
{
    static const table_member members[] = {
        {"line", "Rejected line", COLUMN_RIGHT}, {"id", "Id", COLUMN_CUT | COLUMN_OPTIONAL},
        {"field", "Field", COLUMN_OPTIONAL},     {"value", "Value", COLUMN_CUT | COLUMN_OPTIONAL},
        {"reason", "Reason", COLUMN_CUT},        {0},
    };
    int64_t count = json_member_integer(source, "rejected");

    if (count == 0)
        return;
    write_first_rows(out, members, json_member(source, "rejected_rows"));
    count_write(out, count, "rejected row");
    buffer_printf(out, ", which `aisle review %s --rejected` prints as CSV.\n",
                  json_member_string(source, "source"));
}

void review_page_write_details(buffer *out, json_object *source, item_noun noun)
{
    json_object *difference = json_member(source, "difference");
    json_object *examples = json_member(difference, "examples");

    if (difference == NULL)
        return;
    write_counts(out, source, difference, noun);
    write_prices(out, json_member(difference, "prices"));
    write_fields(out, json_member(difference, "fields"));
    write_categories(out, json_member(difference, "categories"));
    write_examples(out, "Removed, such as", json_member(examples, "removed"));
    write_examples(out, "Added, such as", json_member(examples, "added"));
    write_changed_examples(out, json_member(examples, "changed"));
    write_rejected(out, source);
}
