/* Compiles single conditions, and joins them. */
#ifndef AISLE_ALGOLIA_CONDITIONS_H
#define AISLE_ALGOLIA_CONDITIONS_H

#include "search/reading.h"

#define TAGS_ATTRIBUTE SLICE("_tags")

enum { MOST_CONDITIONS = 1000 };

/* For one query. */
typedef struct condition_maker {
    const reading *within;
    arena *pool;
    size_t count; /* so far */
    error *err;
} condition_maker;

/* The attribute has the value, spelled as a facet lists it. */
status condition_of_value(filter *out, condition_maker *self, slice name, slice value);

/* `sign` is one of < <= = != >= >. */
status condition_of_number(filter *out, condition_maker *self, slice name, slice sign,
                           slice number);

/* One value is between the two, which are included. */
status condition_of_range(filter *out, condition_maker *self, slice name, slice least, slice most);

/* `kind` is FILTER_AND or FILTER_OR. It copies the operands. */
filter conditions_join(filter_kind kind, const filter *operands, size_t count, arena *pool);

#endif
