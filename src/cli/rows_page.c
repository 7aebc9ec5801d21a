#include "cli/rows_page.h"

#include "analytics/rows_csv.h"
#include "cli/output.h"
#include "cli/table.h"
#include "text/value_key.h"

status rows_format_take(rows_format *out, const invocation *call, error *err)
{
    static const char *const names[] = {"table", "json", "csv"};
    slice typed = json_slice(json_member(call->flags, "format"));

    *out = call->wants_json ? ROWS_JSON : ROWS_TABLE;
    if (json_member(call->flags, "format") == NULL)
        return STATUS_OK;
    for (*out = ROWS_TABLE; *out < COUNT_OF(names); (*out)++) {
        if (slice_is_ignoring_case(typed, names[*out])) {
            json_object_object_del(call->flags, "format");
            return STATUS_OK;
        }
    }
    return error_set(err, STATUS_INVALID, "--format is table, json or csv, not \"%.*s\"",
                     SLICE_ARGUMENTS(slice_excerpt(typed)));
}

static bool has_only_numbers(json_object *rows, json_object *columns, size_t place)
{
    for (size_t i = 0; i < json_length(rows); i++) {
        slice cell = rows_cell(json_object_array_get_idx(rows, i), columns, place);

        if (cell.length > 0 && !value_is_number(cell))
            return false;
    }
    return true;
}

/* Nothing is cut to fit the terminal, since half a figure is a wrong one. */
static void write_table(buffer *out, json_object *answer)
{
    json_object *columns = json_member(answer, "columns");
    json_object *rows = json_member(answer, "rows");
    text_table grid = {0};

    for (size_t i = 0; i < json_length(columns); i++)
        table_add_column(&grid, json_slice(json_object_array_get_idx(columns, i)),
                         has_only_numbers(rows, columns, i) ? COLUMN_RIGHT : COLUMN_PLAIN);
    for (size_t row = 0; row < json_length(rows); row++) {
        for (size_t i = 0; i < json_length(columns); i++) {
            slice cell = rows_cell(json_object_array_get_idx(rows, row), columns, i);

            table_add_cell(&grid, cell.length > 0 ? cell : SLICE("-"));
        }
    }
    table_finish(out, &grid, 0);
}

status rows_page_print(slice answer_json, rows_format format, error *err)
{
    buffer page = {0};
    json_object *answer;
    status result = json_parse(&answer, answer_json, err);

    if (result != STATUS_OK)
        return result;
    if (format == ROWS_JSON)
        buffer_printf(&page, "%.*s\n", SLICE_ARGUMENTS(answer_json));
    else if (format == ROWS_CSV)
        rows_write_csv(&page, answer);
    else
        write_table(&page, answer);
    output_send(&page);
    output_warnings(json_member(answer, "warnings"));
    json_object_put(answer);
    return STATUS_OK;
}
