/* The distinct values of a field, in the order of their keys and numbered from 1. A numbering never
 * changes, and is counted. */
#ifndef AISLE_INDEX_VALUE_NUMBERING_H
#define AISLE_INDEX_VALUE_NUMBERING_H

#include "base/arena.h"
#include "base/string_sort.h"
#include "query/name_index.h"

#include <stdatomic.h>

typedef struct value_numbering {
    atomic_size_t holders;
    uint32_t count;
    uint32_t number_count; /* the values that are numbers, which come first */
    slice *entries;        /* by place */
    bool *is_contested;    /* by place: it has several spellings */
    bool has_contested;
    uint8_t *depths;   /* by place, for categories */
    name_index *names; /* this and the next are NULL until the values are searched */
    uint32_t *parents; /* by place: the category above, or zero */
} value_numbering;

/* Entries of columns to be numbered, in any order. */
typedef struct new_values {
    size_t count;
    string_getter get;
    const void *context;
    bool are_categories;
    arena *text;      /* for the entries' copies; it outlasts the numberings */
    uint32_t *places; /* is filled in, beside the entries */
} new_values;

/* The numbering with those values in it, which the caller releases. `earlier` may be NULL. *moved
 * has the new place of each earlier one, and the caller frees it; it is NULL if none moved. */
value_numbering *value_numbering_extend(uint32_t **moved, value_numbering *earlier,
                                        const new_values *added);
void value_numbering_release(value_numbering *self);

/* The first place whose key is not below `key`, or one past the last. */
uint32_t value_numbering_find(const value_numbering *self, slice key);

#endif
