#include "base/string_table.h"

#include "base/string_sort.h"

enum { FIRST_SLOT_COUNT = 64 };

typedef struct string_slot {
    uint32_t hash;
    uint32_t number_plus_one; /* zero marks a free slot */
} string_slot;

static string_slot *find_slot(const string_table *table, slice text, uint32_t hash)
{
    size_t mask = table->slot_count - 1;

    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        string_slot *slot = &table->slots[at];

        if (slot->number_plus_one == 0)
            return slot;
        if (slot->hash == hash &&
            slice_equals(string_table_get(table, slot->number_plus_one - 1), text))
            return slot;
    }
}

static void grow(string_table *table)
{
    size_t count = MAXIMUM(table->slot_count * 2, FIRST_SLOT_COUNT);
    string_slot *slots = NEW_ARRAY(string_slot, count);

    for (size_t i = 0; i < table->slot_count; i++) {
        if (table->slots[i].number_plus_one == 0)
            continue;

        size_t at = table->slots[i].hash & (count - 1);

        while (slots[at].number_plus_one != 0)
            at = (at + 1) & (count - 1);
        slots[at] = table->slots[i];
    }
    free(table->slots);
    table->slots = slots;
    table->slot_count = count;
}

uint32_t string_table_append(string_table *table, slice text)
{
    ASSERT(table->ends.count < UINT32_MAX);
    buffer_reserve(&table->bytes, text.length);
    buffer_append(&table->bytes, text);
    VECTOR_PUSH(&table->ends, table->bytes.length);
    return (uint32_t)table->ends.count - 1;
}

uint32_t string_table_add(string_table *table, slice text)
{
    if (table->ends.count * 2 >= table->slot_count)
        grow(table);

    uint32_t hash = (uint32_t)slice_hash(text);
    string_slot *slot = find_slot(table, text, hash);

    if (slot->number_plus_one == 0)
        *slot = (string_slot){hash, string_table_append(table, text) + 1};
    return slot->number_plus_one - 1;
}

bool string_table_find(uint32_t *out, const string_table *table, slice text)
{
    if (table->ends.count == 0)
        return false;

    const string_slot *slot = find_slot(table, text, (uint32_t)slice_hash(text));

    if (slot->number_plus_one == 0)
        return false;
    *out = slot->number_plus_one - 1;
    return true;
}

slice string_table_getter(const void *table, uint32_t number)
{
    return string_table_get(table, number);
}

uint32_t *string_table_order(const string_table *table)
{
    return string_sort(table->ends.count, string_table_getter, table);
}

void string_table_clear(string_table *table)
{
    buffer_clear(&table->bytes);
    table->ends.count = 0;
    if (table->slots != NULL)
        memset(table->slots, 0, table->slot_count * sizeof(string_slot));
}

void string_table_free(string_table *table)
{
    buffer_free(&table->bytes);
    free(table->ends.items);
    free(table->slots);
    *table = (string_table){0};
}
