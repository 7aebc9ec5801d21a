/* Picks, from all the values that an engine counted, those that one attribute lists. */
#ifndef AISLE_ALGOLIA_FACET_VALUES_H
#define AISLE_ALGOLIA_FACET_VALUES_H

#include "algolia/attribute.h"

/* No more of one field's values are looked at, which is also as many as a cluster gives. */
enum { MOST_COUNTED_VALUES = 30000 };

typedef struct value_listing {
    size_t most;
    bool is_alphabetical; /* or else the commonest come first */
} value_listing;

/* From sortFacetValuesBy, and the parameter that says how many. *out starts with the default. */
status value_listing_read(value_listing *out, json_object *query, const char *limit_name,
                          size_t largest, error *err);

/* `counted` is in the engine's order. The result is in the desk's arena. */
facet_result facet_values_pick(facet_result counted, const algolia_attribute *of,
                               value_listing listing, desk *at);

/* A hierarchical menu finds a category's children by the start of their paths. So this spells each
 * path as its parent is spelled, where merchants differ in letter case. */
void facet_values_align_paths(facet_result *categories, desk *at);

#endif
