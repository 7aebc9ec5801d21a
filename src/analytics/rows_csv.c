#include "analytics/rows_csv.h"

#include "base/spreadsheet.h"

slice rows_cell(json_object *row, json_object *columns, size_t place)
{
    const char *name = json_object_get_string(json_object_array_get_idx(columns, place));

    return slice_of(json_object_get_string(json_member(row, name)));
}

/* Without a row, the names of the columns. */
static void write_line(buffer *out, json_object *row, json_object *columns)
{
    for (size_t i = 0; i < json_length(columns); i++) {
        if (i > 0)
            buffer_append_byte(out, ',');
        spreadsheet_write_cell(out, row != NULL
                                        ? rows_cell(row, columns, i)
                                        : json_slice(json_object_array_get_idx(columns, i)));
    }
    buffer_append_byte(out, '\n');
}

void rows_write_csv(buffer *out, json_object *answer)
{
    json_object *columns = json_member(answer, "columns");
    json_object *rows = json_member(answer, "rows");

    write_line(out, NULL, columns);
    for (size_t i = 0; i < json_length(rows); i++)
        write_line(out, json_object_array_get_idx(rows, i), columns);
}
