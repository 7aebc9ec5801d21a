#include "cli/dry_run_page.h"

#include "cli/records_table.h"
#include "cli/table.h"
#include "cli/terminal.h"

#include <unistd.h>

static void write_mapping(buffer *out, json_object *mapping)
{
    text_table grid = {0};

    table_add_column(&grid, SLICE("Column"), COLUMN_CUT);
    table_add_column(&grid, SLICE("Field"), COLUMN_CUT);
    json_object_object_foreach (mapping, column, target) {
        table_add_cell(&grid, slice_of(column));
        table_add_cell(&grid, target != NULL ? json_slice(target) : SLICE("-"));
    }
    table_finish(out, &grid, terminal_columns(STDOUT_FILENO));
    buffer_append_byte(out, '\n');
}

void dry_run_page_write(buffer *out, json_object *sources)
{
    static const table_member offer_members[] = {
        {"id", "Id", COLUMN_CUT},
        {"title", "Title", COLUMN_CUT},
        {"price", "Price", COLUMN_RIGHT},
        {"sale_price", "Sale", COLUMN_RIGHT | COLUMN_OPTIONAL},
        {"currency", "Currency", COLUMN_PLAIN},
        {"availability", "Availability", COLUMN_OPTIONAL},
        {"brand", "Brand", COLUMN_CUT | COLUMN_OPTIONAL},
        {"categories", "Categories", COLUMN_CUT | COLUMN_OPTIONAL},
        {0},
    };

    for (size_t i = 0; i < json_length(sources); i++) {
        json_object *source = json_object_array_get_idx(sources, i);
        json_object *first_offers = json_member(source, "first_offers");

        if (json_member(source, "mapping") == NULL)
            continue;
        buffer_printf(out, "%s is read as %s, in the dialect %s.\n\n",
                      json_member_string(source, "source"), json_member_string(source, "format"),
                      json_member_string(source, "dialect"));
        write_mapping(out, json_member(source, "mapping"));
        if (json_length(first_offers) > 0 &&
            strstr(json_member_string(source, "dialect"), "records") != NULL) {
            records_table_write(out, first_offers, NULL, terminal_columns(STDOUT_FILENO));
        } else if (json_length(first_offers) > 0) {
            table_write_objects(out, offer_members, first_offers);
            buffer_append_byte(out, '\n');
        }
    }
}
