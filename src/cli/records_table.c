#include "cli/records_table.h"

#include "base/string_table.h"
#include "cli/hits_table.h"
#include "cli/table.h"
#include "model/field.h"
#include "text/value_key.h"

enum { MOST_COLUMNS = 50, FIRST_OPTIONAL_COLUMN = 3 };

static bool is_listed(json_object *records, const char *name)
{
    for (size_t i = 0; i < json_length(records); i++) {
        if (json_member(listed_item(records, i), name) != NULL)
            return true;
    }
    return false;
}

/* `names` has commas, and a sort's `:asc` or `:desc` after each name. */
static void add_named(string_table *chosen, slice names, json_object *records)
{
    buffer name = {0};

    for (slice item, typed; slice_split(&item, &names, ',');) {
        buffer_clear(&name);
        if (slice_split(&typed, &item, ':'))
            field_write_name(&name, typed);
        if (is_listed(records, buffer_string(&name)))
            string_table_add(chosen, buffer_slice(&name));
    }
    buffer_free(&name);
}

static void choose_columns(string_table *chosen, json_object *records, json_object *parameters)
{
    add_named(chosen, SLICE("id,distance_km"), records);
    add_named(chosen, json_slice(json_member(parameters, "fields")), records);
    add_named(chosen, json_slice(json_member(parameters, "sort")), records);
    for (size_t i = 0; i < json_length(records); i++) {
        json_object_object_foreach (listed_item(records, i), name, value) {
            if (!json_object_is_type(value, json_type_object) && strcmp(name, "source") != 0 &&
                string_table_count(chosen) < MOST_COLUMNS)
                string_table_add(chosen, slice_of(name));
        }
    }
    string_table_add(chosen, SLICE("source"));
}

static bool has_only_numbers(json_object *records, const char *name)
{
    for (size_t i = 0; i < json_length(records); i++) {
        json_object *value = json_member(listed_item(records, i), name);

        if (value != NULL && !value_is_number(json_slice(value)))
            return false;
    }
    return true;
}

void records_table_write(buffer *out, json_object *records, json_object *parameters, size_t columns)
{
    string_table chosen = {0};
    text_table grid = {0};
    buffer cell = {0};
    arena pool = {0};

    choose_columns(&chosen, records, parameters);

    size_t count = string_table_count(&chosen);
    const char **names = ARENA_ARRAY(&pool, const char *, count);

    for (size_t i = 0; i < count; i++) {
        names[i] = arena_copy(&pool, string_table_get(&chosen, i)).data;
        table_add_column(&grid, slice_of(names[i]),
                         (has_only_numbers(records, names[i]) ? COLUMN_RIGHT : COLUMN_CUT) |
                             (i >= FIRST_OPTIONAL_COLUMN ? COLUMN_OPTIONAL : COLUMN_PLAIN));
    }
    for (size_t row = 0; row < json_length(records); row++) {
        for (size_t i = 0; i < count; i++) {
            buffer_clear(&cell);
            listed_value_write(&cell, json_member(listed_item(records, row), names[i]));
            table_add_cell(&grid, buffer_slice(&cell));
        }
    }
    table_finish(out, &grid, columns);
    buffer_append_byte(out, '\n');
    string_table_free(&chosen);
    buffer_free(&cell);
    arena_free(&pool);
}
