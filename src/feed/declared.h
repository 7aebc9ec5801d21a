/* A schema's declarations, ready for giving each offer's attributes their one form. */
#ifndef AISLE_FEED_DECLARED_H
#define AISLE_FEED_DECLARED_H

#include "model/field_schema.h"

typedef struct declared_field {
    slice name;
    declared_type type;
    bool is_whole;
    field currency_field;
    slice latitude; /* this and the next are empty unless other fields are named for them */
    slice longitude;
} declared_field;

/* Starts as {0}. A copy borrows from the original. */
typedef struct declared_fields {
    field_schema schema;
    const time_zone *zone;
    const declared_field *items; /* all but those of text, which any value is */
    size_t count;
} declared_fields;

/* *out lives in `pool`, and copies the schema. */
status declared_fields_compile(declared_fields *out, const field_schema *schema, arena *pool,
                               error *err);

/* Which half of the place an attribute of this name is: 0 or 1, or else -1. */
int declared_field_half(const declared_field *place, slice name);

#endif
