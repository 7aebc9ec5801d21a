/* Finds where an offer's text has a query's words, in any of the ways that the query allows. */
#ifndef AISLE_SEARCH_MATCH_FINDER_H
#define AISLE_SEARCH_MATCH_FINDER_H

#include "model/offer.h"
#include "query/text_query.h"
#include "search/marks.h"

typedef struct match_finder match_finder;

/* It borrows all three. The caller frees the result. */
match_finder *match_finder_new(analyzer *reader, const text_query *asked, arena *pool);
void match_finder_free(match_finder *self);

/* The offer whose texts follow, which is borrowed until the next. */
void match_finder_enter(match_finder *self, const offer *item);

/* In one value of a field. The marks are borrowed until the next call. */
mark_list match_finder_find(match_finder *self, slice text, field_id id);

#endif
