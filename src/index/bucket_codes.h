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
} bucket_codes;

static inline size_t bucket_codes_count(const bucket_codes *codes)
{
    return string_table_count(&codes->identities) + 1;
}

/* Replaces each of the rows' values with its bucket's code. */
status bucket_codes_assign(bucket_codes *codes, value_rows *rows, const search *self, arena *pool,
                           error *err);

/* By code less one. */
const bucket *bucket_codes_list(const bucket_codes *codes, arena *pool);

void bucket_codes_free(bucket_codes *codes);

#endif
