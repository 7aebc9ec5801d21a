/* Numbers distinct strings 0, 1, 2... in order of arrival. A table starts as {0}. */
#ifndef AISLE_BASE_STRING_TABLE_H
#define AISLE_BASE_STRING_TABLE_H

#include "base/buffer.h"

typedef struct string_table {
    buffer bytes;
    VECTOR(size_t) ends;
    struct string_slot *slots;
    size_t slot_count;
} string_table;

/* The string's number. It is new if that equals the count before the call. */
uint32_t string_table_add(string_table *table, slice text);

/* Numbers it anew, without a look at the others. A table that is filled so cannot be searched. */
uint32_t string_table_append(string_table *table, slice text);

bool string_table_find(uint32_t *out, const string_table *table, slice text);

static inline size_t string_table_count(const string_table *table)
{
    return table->ends.count;
}

/* Valid until the next string is added. */
static inline slice string_table_get(const string_table *table, size_t number)
{
    size_t start = number > 0 ? table->ends.items[number - 1] : 0;

    return (slice){table->bytes.data + start, table->ends.items[number] - start};
}

/* string_table_get as a string_getter. */
slice string_table_getter(const void *table, uint32_t number);

/* The strings' numbers in byte order of the strings. The caller frees the result. */
uint32_t *string_table_order(const string_table *table);

/* Empties the table and keeps its memory. */
void string_table_clear(string_table *table);
void string_table_free(string_table *table);

#endif
