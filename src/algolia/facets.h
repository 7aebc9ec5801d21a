/* The facets of a query. Most are counted by the search that finds its hits. Where that leaves out
 * values which an order, a level or a range of numbers needs, another search counts them all. */
#ifndef AISLE_ALGOLIA_FACETS_H
#define AISLE_ALGOLIA_FACETS_H

#include "algolia/facet_values.h"
#include "search/search_request.h"

typedef struct asked_facet {
    algolia_attribute of;
    size_t place;         /* of its field among `fields`; not for the categories */
    facet_result counted; /* every value that it may list, once the searches are done */
} asked_facet;

typedef struct algolia_facets {
    asked_facet *items;
    size_t count;
    field *fields; /* each once, and without the categories */
    size_t field_count;
    value_listing listing;
    bool has_wildcard;
} algolia_facets;

/* Also sets the facets of the search. *out lives in the reading's arena. */
status algolia_facets_read(algolia_facets *out, engine_query *search, const reading *within,
                           json_object *query, error *err);

/* `asked` is the request as it was before the search that gave `found`. */
status algolia_facets_count(algolia_facets *self, reading *within, const search_request *asked,
                            const engine_result *found, error *err);

/* The members `facets` and `facets_stats`. A facet without values is left out. */
void algolia_facets_write(buffer *out, const algolia_facets *self, const reading *within);

/* The member `facetOrdering`, by which dynamic widgets learn which facets there are. */
void algolia_facets_write_order(buffer *out, const algolia_facets *self);

/* Whether one of its values is a number, so that it has a range. */
bool asked_facet_has_numbers(const asked_facet *self);

#endif
