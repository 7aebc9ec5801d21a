/* One field's values while a segment is being built. */
#ifndef AISLE_INDEX_FIELD_VALUES_H
#define AISLE_INDEX_FIELD_VALUES_H

#include "base/string_table.h"
#include "index/segment_format.h"

typedef struct holding {
    uint32_t spelling;
    uint16_t offer;
    bool is_ancestor; /* of a category that the offer has */
} holding;

/* Starts with only `id` set. */
typedef struct field_values {
    field_id id;
    string_table spellings;
    VECTOR(uint32_t) parents; /* of each category: its parent's spelling plus one, or zero */
    VECTOR(holding) holdings; /* by offer */
    uint32_t latest;          /* the spelling that was last added */
    size_t given_count;       /* the holdings that are not ancestors */
    bool repeats;             /* some offer has several values */
} field_values;

/* What the fields of a segment are written into, one after another. */
typedef struct field_sections {
    size_t offer_count;
    buffer entry_bytes;
    VECTOR(size_t) entry_ends;
    VECTOR(uint32_t) entry_order;
    postings_writer postings;
    VECTOR(uint16_t) dense;
    VECTOR(uint16_t) sparse_offers;
    VECTOR(uint32_t) sparse_values;
} field_sections;

/* Offers come in order. Returns roughly how much more memory the field needs. */
size_t field_values_add(field_values *values, size_t offer_number, slice value);

stored_field field_values_write(const field_values *values, field_sections *sections);
void field_values_free(field_values *values);

void field_sections_add_entry(field_sections *sections, field_id id, slice spelling);

/* A string_getter over the entries, in the order in which they were made. */
slice field_sections_entry(const void *sections, uint32_t number);

#endif
