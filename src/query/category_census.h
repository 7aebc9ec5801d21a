/* What each category holds of the offers that a query matches. The caller keeps a census, and has
 * it brought up to date with any later view, condition or prices of the same catalog. That takes as
 * long as they differ from those that it last had. One thread at a time may do so. */
#ifndef AISLE_QUERY_CATEGORY_CENSUS_H
#define AISLE_QUERY_CATEGORY_CENSUS_H

#include "query/filter.h"

enum { CENSUS_MOST_BRANDS = 20, CATEGORY_NONE = 0 };

typedef struct brand_count {
    uint32_t brand;
    uint32_t products;
} brand_count;

/* All its figures take in its subtree. */
typedef struct counted_category {
    uint32_t parent; /* always a lower number */
    uint32_t products;
    amount_range prices;
    const brand_count *brands; /* the commonest, in a facet's order */
    size_t brand_count;
    uint64_t revision; /* changes with its figures */
} counted_category;

/* A category's name is the last level of its path. */
typedef struct value_name {
    slice key; /* as text/value_key.h writes it */
    slice name;
} value_name;

/* Categories and brands are numbered from 1, and keep their numbers and names until `naming`
 * changes. Some may have no products. */
typedef struct category_census {
    const counted_category *categories;
    size_t count; /* with CATEGORY_NONE */
    const value_name *category_names;
    const value_name *brand_names;
    uint64_t naming;
    size_t bytes;
    void (*close)(struct category_census *self);
} category_census;

/* In one category and those below it, an offer counts only if it passes. */
typedef struct local_condition {
    slice category_key;
    filter condition;
} local_condition;

typedef struct census_request {
    category_census **kept; /* NULL at first. The caller closes it */
    const local_condition *locals;
    size_t local_count;
} census_request;

#endif
