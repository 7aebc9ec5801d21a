#include "cli/rows_page.h"

#include "analytics/rows_csv.h"
#include "cli/output.h"
#include "cli/table.h"
#include "text/value_key.h"

typedef enum rows_format { ROWS_TABLE, ROWS_JSON, ROWS_CSV } rows_format;

static status take_format(rows_format *out, const invocation *call, error *err)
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

static status print_rows(slice answer_json, rows_format format, error *err)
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

exit_status rows_page_run(const invocation *call, rows_source write_rows, slice subject)
{
    const read_request request = {slice_of(call->address.name), call->flags, .sees_private = true,
                                  .is_operator = true, .now = clock_now()};
    event_service *service = NULL;
    buffer answer = {0};
    rows_format format;
    error err;
    status result;

    if ((result = take_format(&format, call, &err)) == STATUS_OK &&
        (result = event_service_open(&service, call->address.data_folder, &err)) == STATUS_OK &&
        (result = write_rows(&answer, service, &request, subject, &err)) == STATUS_OK)
        result = print_rows(buffer_slice(&answer), format, &err);
    event_service_free(service);
    buffer_free(&answer);
    return result == STATUS_OK ? EXIT_DONE : command_fail(result, &err);
}
