/* Answers one query of Algolia's search protocol, as docs/instantsearch.md describes it. */
#ifndef AISLE_ALGOLIA_QUERY_H
#define AISLE_ALGOLIA_QUERY_H

#include "search/reading.h"

/* Appends one result, of hits or of a facet's values. `query` is an object of parameters, which it
 * may rewrite, and whose `indexName` starts with the name of the catalog that `shared` is on. All
 * queries on one reading see the same release. */
status algolia_query_answer(buffer *out, const reading *shared, json_object *query, error *err);

#endif
