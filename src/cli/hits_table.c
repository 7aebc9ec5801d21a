#include "cli/hits_table.h"

#include "cli/table.h"
#include "model/field.h"

typedef void (*cell_writer)(buffer *cell, json_object *hit, const char *name);

typedef struct hit_column {
    const char *name;
    const char *heading;
    unsigned style;
    cell_writer write;
} hit_column;

typedef VECTOR(hit_column) hit_columns;

void listed_value_write(buffer *cell, json_object *value)
{
    if (!json_object_is_type(value, json_type_array))
        buffer_append(cell, json_slice(value));
    for (size_t i = 0; i < json_length(value); i++) {
        buffer_append_string(cell, i > 0 ? ", " : "");
        buffer_append(cell, json_slice(json_object_array_get_idx(value, i)));
    }
}

static void write_field(buffer *cell, json_object *hit, const char *name)
{
    field which = field_resolve(slice_of(name));
    bool is_attribute = which.id == FIELD_ATTRIBUTE;
    json_object *value =
        json_member(is_attribute ? json_member(hit, "attributes") : hit, which.name.data);

    /* `product` and `offers` belong to the hit without being fields of an offer. */
    listed_value_write(cell, value == NULL && is_attribute ? json_member(hit, name) : value);
}

static void write_key(buffer *cell, json_object *hit, const char *name)
{
    (void)name;
    write_field(cell, hit, "source");
    buffer_append_byte(cell, '/');
    write_field(cell, hit, "id");
}

static void write_price(buffer *cell, json_object *hit, const char *name)
{
    write_field(cell, hit, name);
    if (cell->length > 0 && json_member(hit, "currency") != NULL)
        buffer_printf(cell, " %s", json_member_string(hit, "currency"));
}

static void write_former_price(buffer *cell, json_object *hit, const char *name)
{
    if (!slice_equals(json_slice(json_member(hit, name)), json_slice(json_member(hit, "price"))))
        write_field(cell, hit, name);
}

static void write_several_offers(buffer *cell, json_object *hit, const char *name)
{
    if (json_member_integer(hit, name) > 1)
        write_field(cell, hit, name);
}

static void write_unless_in_stock(buffer *cell, json_object *hit, const char *name)
{
    if (!slice_is(json_slice(json_member(hit, name)), "in_stock"))
        write_field(cell, hit, name);
}

static void write_pin_mark(buffer *cell, json_object *hit, const char *name)
{
    buffer_append_string(cell, json_member(hit, name) != NULL ? "yes" : "");
}

static void write_variants(buffer *cell, json_object *hit, const char *name)
{
    json_object *variants = json_member(hit, name);

    if (variants == NULL)
        return;
    json_object_object_foreach (variants, listed, values) {
        for (size_t i = 0; i < json_length(values); i++) {
            if (i == 0)
                buffer_printf(cell, "%s%s: ", cell->length > 0 ? "; " : "", listed);
            buffer_printf(cell, "%s%s", i > 0 ? ", " : "",
                          json_member_string(json_object_array_get_idx(values, i), "value"));
        }
    }
}

static void add_column(hit_columns *chosen, hit_column added)
{
    for (size_t i = 0; i < chosen->count; i++) {
        if (strcmp(chosen->items[i].name, added.name) == 0)
            return;
    }
    VECTOR_PUSH(chosen, added);
}

/* `names` has commas, and a sort's `:asc` or `:desc` after each name. */
static void add_named_columns(hit_columns *chosen, slice names, unsigned style, arena *pool)
{
    buffer name = {0};

    for (slice item, typed; slice_split(&item, &names, ',');) {
        if (!slice_split(&typed, &item, ':'))
            continue;
        buffer_clear(&name);
        field_write_name(&name, typed);

        const char *kept = arena_copy(pool, buffer_slice(&name)).data;

        if (name.length > 0)
            add_column(chosen, (hit_column){kept, kept, style, write_field});
    }
    buffer_free(&name);
}

static void choose_columns(hit_columns *chosen, json_object *parameters, arena *pool)
{
    static const hit_column leading[] = {
        {"title", "Title", COLUMN_CUT, write_field},
        {"price", "Price", COLUMN_RIGHT, write_price},
        {"regular_price", "Was", COLUMN_RIGHT | COLUMN_OPTIONAL, write_former_price},
        {"distance_km", "Km", COLUMN_RIGHT | COLUMN_OPTIONAL, write_field},
    };
    static const hit_column trailing[] = {
        {"id", "Source/id", COLUMN_CUT, write_key},
        {"offers", "Offers", COLUMN_RIGHT | COLUMN_OPTIONAL, write_several_offers},
        {"brand", "Brand", COLUMN_CUT | COLUMN_OPTIONAL, write_field},
        {"availability", "Availability", COLUMN_OPTIONAL, write_unless_in_stock},
    };

    size_t before = chosen->count;

    add_named_columns(chosen, json_slice(json_member(parameters, "fields")), COLUMN_CUT, pool);
    if (chosen->count > before)
        return;
    for (size_t i = 0; i < COUNT_OF(leading); i++)
        add_column(chosen, leading[i]);
    add_named_columns(chosen, json_slice(json_member(parameters, "sort")),
                      COLUMN_CUT | COLUMN_OPTIONAL, pool);
    for (size_t i = 0; i < COUNT_OF(trailing); i++)
        add_column(chosen, trailing[i]);
}

void hits_table_write(buffer *out, json_object *hits, json_object *parameters, size_t columns)
{
    hit_columns chosen = {0};
    arena pool = {0};
    buffer cell = {0};
    text_table grid = {0};

    for (size_t row = 0; row < json_length(hits); row++) {
        if (json_member(json_object_array_get_idx(hits, row), "pinned") != NULL)
            add_column(&chosen, (hit_column){"pinned", "Pinned", COLUMN_PLAIN, write_pin_mark});
    }
    choose_columns(&chosen, parameters, &pool);
    if (json_member(parameters, "variants") != NULL)
        add_column(&chosen, (hit_column){"variants", "Variants", COLUMN_CUT, write_variants});
    for (size_t i = 0; i < chosen.count; i++)
        table_add_column(&grid, slice_of(chosen.items[i].heading), chosen.items[i].style);
    for (size_t row = 0; row < json_length(hits); row++) {
        for (size_t i = 0; i < chosen.count; i++) {
            buffer_clear(&cell);
            chosen.items[i].write(&cell, json_object_array_get_idx(hits, row),
                                  chosen.items[i].name);
            table_add_cell(&grid, buffer_slice(&cell));
        }
    }
    table_finish(out, &grid, columns);
    buffer_append_byte(out, '\n');
    buffer_free(&cell);
    arena_free(&pool);
    free(chosen.items);
}
