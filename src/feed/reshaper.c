#include "feed/reshaper.h"

#include "feed/byte_scan.h"
#include "feed/html.h"

void reshape_start(reshaper *maker)
{
    maker->fields.count = 0;
    arena_reset(&maker->text);
}

void reshaper_free(reshaper *maker)
{
    free(maker->fields.items);
    arena_free(&maker->text);
    buffer_free(&maker->scratch);
    buffer_free(&maker->key);
    string_table_free(&maker->known);
    snapshot_reader_free(maker->reader);
}

void reshape_update_columns(reshaper *maker)
{
    const string_table *names = &maker->names->names;

    for (size_t i = maker->columns->columns.count; i < string_table_count(names); i++)
        mapping_add(maker->columns, string_table_get(names, i));
}

uint32_t reshape_number(reshaper *maker, slice prefix, slice name)
{
    uint32_t number = 0;

    buffer_clear(&maker->key);
    buffer_append(&maker->key, prefix);
    buffer_append(&maker->key, name);
    if (maker->result == STATUS_OK)
        maker->result =
            rows_number_name(&number, maker->names, buffer_slice(&maker->key), &maker->failure);
    reshape_update_columns(maker);
    return number;
}

slice reshape_role(const reshaper *maker, const record *row, role which)
{
    const record_field *best = NULL;

    for (size_t i = 0; i < row->count; i++) {
        const column *meaning = reshape_column(maker, &row->fields[i]);

        if ((meaning->roles & ROLE_BIT(which)) != 0 &&
            (best == NULL || meaning->rank < reshape_column(maker, best)->rank))
            best = &row->fields[i];
    }
    return best != NULL ? best->value : (slice){0};
}

slice reshape_duty(const reshaper *maker, const record *row, duty which)
{
    for (size_t i = 0; i < row->count; i++) {
        if (reshape_column(maker, &row->fields[i])->duty == which)
            return row->fields[i].value;
    }
    return (slice){0};
}

slice reshape_attribute(const reshaper *maker, const record *row, const char *name)
{
    for (size_t i = 0; i < row->count; i++) {
        if (slice_is(reshape_column(maker, &row->fields[i])->attribute, name))
            return row->fields[i].value;
    }
    return (slice){0};
}

slice reshape_take_scratch(reshaper *maker)
{
    slice kept = arena_copy(&maker->text, characters_trim(buffer_slice(&maker->scratch)));

    buffer_clear(&maker->scratch);
    return kept;
}

void reshape_keep(reshaper *maker, record_field item)
{
    if ((item.value = characters_trim(item.value)).length > 0)
        VECTOR_PUSH(&maker->fields, item);
}

slice reshape_decoded(reshaper *maker, slice text)
{
    if (find_byte(text, 0, '&') == text.length)
        return text;
    html_decode_references(&maker->scratch, text);
    return reshape_take_scratch(maker);
}

void reshape_add_attribute(reshaper *maker, slice name, slice value)
{
    if (name.length > 0 && value.length > 0)
        reshape_keep(maker, (record_field){reshape_number(maker, SLICE(NAME_OF_ATTRIBUTE), name),
                                           reshape_decoded(maker, value)});
}

void reshape_derive(reshaper *maker, role which, slice value)
{
    if (value.length > 0)
        reshape_keep(maker, (record_field){reshape_number(maker, SLICE(NAME_OF_DERIVED),
                                                          slice_of(role_name(which))),
                                           value});
}

void reshape_drop_empty(reshaper *maker)
{
    size_t kept = 0;

    for (size_t i = 0; i < maker->fields.count; i++) {
        if (maker->fields.items[i].value.length > 0)
            maker->fields.items[kept++] = maker->fields.items[i];
    }
    maker->fields.count = kept;
}

const relative *reshape_relative(reshaper *maker, char link, slice key)
{
    return relatives_find(maker->kin, link, key, &maker->key);
}

record reshape_read(reshaper *maker, const relative *which)
{
    record row = {0};

    if (maker->reader == NULL)
        maker->reader = snapshot_reader_new();
    if (maker->result == STATUS_OK)
        maker->result =
            snapshot_read(&row, maker->reader, maker->kin->rows, which->entry, &maker->failure);
    row.count -= row.count > 0; /* the last field is the row as written */
    return row;
}
