/* Numbers the buckets of one grouping from 1, across segments. Zero is no value. */
#ifndef AISLE_INDEX_BUCKET_CODES_H
#define AISLE_INDEX_BUCKET_CODES_H

#include "base/string_table.h"
#include "index/value_rows.h"

/* Starts with only `wanted` set. */
typedef struct bucket_codes {
    const grouping *wanted;
    string_table identities;    /* by code less one: a value's key, or the bytes of a number */
    string_table spellings;     /* of values */
    VECTOR(uint64_t) uses;      /* of each spelling */
    VECTOR(uint32_t) commonest; /* spelling of each bucket */
    uint64_t unplaced;

    /* Of the segment being searched. */
    column source;
    uint32_t *by_value; /* plus one. Of ranges and calendars they are all set, but for strays */
    bool has_strays;    /* values that are not the number or the time that is needed */
} bucket_codes;

static inline size_t bucket_codes_count(const bucket_codes *codes)
{
    return string_table_count(&codes->identities) + 1;
}

/* Starts on the segment being searched, with memory from `pool`. */
void bucket_codes_enter(bucket_codes *codes, const search *self, arena *pool);

/* Replaces each of the rows' values with its bucket's code. */
status bucket_codes_assign(bucket_codes *codes, value_rows *rows, error *err);

/* By code less one. */
const bucket *bucket_codes_list(const bucket_codes *codes, arena *pool);

void bucket_codes_free(bucket_codes *codes);

#endif
