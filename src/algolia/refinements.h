/* The parameters filters, facetFilters, numericFilters and tagFilters, as one condition. */
#ifndef AISLE_ALGOLIA_REFINEMENTS_H
#define AISLE_ALGOLIA_REFINEMENTS_H

#include "search/reading.h"

/* Adds them to the AND at *condition. Unlike the terms of a search's `filter`, they hold for every
 * facet, their own included. */
status refinements_add(filter *condition, const reading *within, json_object *query, error *err);

#endif
