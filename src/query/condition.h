/* Compiles one comparison of a field into ranges of keys or amounts. */
#ifndef AISLE_QUERY_CONDITION_H
#define AISLE_QUERY_CONDITION_H

#include "query/filter.h"

typedef enum comparison {
    COMPARISON_EQUAL,
    COMPARISON_LESS,
    COMPARISON_AT_MOST,
    COMPARISON_MORE,
    COMPARISON_AT_LEAST,
} comparison;

typedef struct literal {
    slice text;
    bool is_quoted; /* `"42"` is that text, and `42` is also 42.0 and 042 */
} literal;

/* It holds for the offers for which the comparison holds with any of the literals. */
typedef struct condition {
    field which;
    comparison how;
    const literal *literals;
    size_t count;
} condition;

/* `schema` is as for filter_parse_in. */
status condition_compile(filter *out, const condition *asked, const field_schema *schema,
                         arena *pool, error *err);

#endif
