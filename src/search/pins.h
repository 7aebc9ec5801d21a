/* Pinned offers that are on sale and not out of stock count as matching the words. Those that also
 * pass the filter are taken out of the engine's order and given a place. */
#ifndef AISLE_SEARCH_PINS_H
#define AISLE_SEARCH_PINS_H

#include "search/rule_actions.h"
#include "search/search_request.h"

typedef struct placed_pin {
    engine_hit hit;
    size_t place; /* from zero */
} placed_pin;

typedef struct pinning {
    bool has_counted;  /* false if no pin can be had, and nothing has been searched for */
    placed_pin *items; /* by place */
    size_t count;
    filter unpinned;        /* takes the offers that none of those stands for */
    engine_result products; /* what matches of each pin's product */
} pinning;

/* Settles the request's words, and sets the total and facets of *counts. */
status pins_search(pinning *out, engine_result *counts, reading *within, search_request *request,
                   pin_list pins, error *err);

/* Sets the hits and position of *out to the query's page of all but the placed pins. */
status pins_fetch_others(engine_result *out, const pinning *pinned, reading *within,
                         const engine_query *query, error *err);

#endif
