/* Numbers the categories or brands that a census meets, and settles how each is spelled. */
#ifndef AISLE_INDEX_CENSUS_NAMES_H
#define AISLE_INDEX_CENSUS_NAMES_H

#include "base/string_table.h"
#include "query/category_census.h"

typedef struct census_spelling {
    uint32_t value;
    uint32_t above; /* the spelling of a category's parent, or zero */
    int64_t offers; /* the counted ones that have just this */
    slice name;
} census_spelling;

/* Spellings and values each have their own numbers, from 1. */
typedef struct census_names {
    field_type type;
    string_table texts;
    VECTOR(census_spelling) spellings; /* beside the texts */
    string_table keys;
    VECTOR(value_name) values; /* beside the keys, as is the next */
    VECTOR(uint32_t) parents;
    arena copies;
} census_names;

void census_names_open(census_names *out, field_id id);
void census_names_close(census_names *self);

/* The number of the spelling. A category brings those above it. */
uint32_t census_names_add(census_names *self, slice text);

/* Names each value by its commonest spelling. False if that changed nothing. */
bool census_names_choose(census_names *self);

size_t census_names_bytes(const census_names *self);

#endif
