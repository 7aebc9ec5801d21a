/* The one compiled form of every condition on offers. A filter lives in the arena that built it. */
#ifndef AISLE_QUERY_FILTER_H
#define AISLE_QUERY_FILTER_H

#include "base/arena.h"
#include "model/field_schema.h"
#include "model/geo_point.h"
#include "model/product.h"

enum { FILTER_MAX_BYTES = 64 * KIB, FILTER_MAX_DEPTH = 64 };

typedef enum filter_kind {
    FILTER_AND, /* with no operands, every offer */
    FILTER_OR,  /* with no operands, none */
    FILTER_NOT,
    FILTER_VALUES,  /* the field has a value whose key is in one of `keys` */
    FILTER_AMOUNTS, /* the channel's price, regular price or discount is in one of `amounts` */
    FILTER_PRODUCT,
    FILTER_SHARE, /* one of several disjoint parts of the catalog, each of whole products */
    FILTER_NEAR,  /* the field has a place in `circle` */
} filter_kind;

/* The keys, as text/value_key.h writes them, that are at least `low` and below `high`. */
typedef struct key_range {
    slice low;
    slice high;
} key_range;

/* Both ends are included. */
typedef struct amount_range {
    amount least;
    amount most;
} amount_range;

typedef struct filter {
    filter_kind kind;
    size_t count; /* of operands or ranges, or how many shares there are */
    field which;
    union {
        struct filter *operands;
        key_range *keys;
        amount_range *amounts; /* rising, and not overlapping unless equal */
        product_key product;
        size_t share;
        const geo_circle *circle;
    };
    bool ignores_location; /* it and its operands test an offer's own stock and availability */
} filter;

#define FILTER_EVERYTHING ((filter){.kind = FILTER_AND})
#define FILTER_NOTHING ((filter){.kind = FILTER_OR})

/* Empty text gives FILTER_EVERYTHING. An error says at which character, and what was expected.
 * With a NULL schema, for a catalog that is not known yet, *out is of no use, and only what is
 * wrong in every catalog is refused. */
status filter_parse_in(filter *out, slice text, const field_schema *schema, arena *pool,
                       error *err);

/* The offers with any of these values, as `FIELD IN ["...", ...]` finds them. */
status filter_any_of(filter *out, field which, slice_list values, arena *pool, error *err);

filter filter_exists(field which, arena *pool);

/* The operands of an AND are never ANDs themselves, so they are the filter's top-level terms. */
filter filter_all_of(const filter *operands, size_t count, arena *pool);

filter filter_not(filter operand, arena *pool);

/* Adds a top-level term that no facet ignores. */
filter filter_and_fixed(filter all, filter term, arena *pool);

static inline bool filter_has_operands(const filter *node)
{
    return node->kind == FILTER_AND || node->kind == FILTER_OR || node->kind == FILTER_NOT;
}

static inline bool filter_has_field(const filter *node)
{
    return node->kind == FILTER_VALUES || node->kind == FILTER_AMOUNTS || node->kind == FILTER_NEAR;
}

/* Whether it tests this field and no other. */
bool filter_mentions_only(const filter *node, field which);

/* Whether a node of FILTER_AMOUNTS takes the amount. */
bool filter_takes_amount(const filter *node, amount value);

/* Whether a node of FILTER_SHARE takes the product. */
static inline bool filter_takes_product(const filter *node, product_key key)
{
    return key.low % node->count == node->share;
}

#endif
