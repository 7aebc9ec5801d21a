/* What the kinds of suggestion share: the caller's conditions, and the search that proves one. */
#ifndef AISLE_SEARCH_SUGGESTER_H
#define AISLE_SEARCH_SUGGESTER_H

#include "search/facet_search.h"

/* So many candidates may turn out to find nothing before a list is left short. */
enum { SUGGEST_MOST_FAILURES = 24 };

typedef struct suggester {
    reading *within;
    search_request plain; /* with the caller's filter, channel and group; without words or hits */
    size_t limit;         /* of each kind */
} suggester;

/* A reading with the same prices and an arena of its own, since a suggestion takes many searches.
 */
void trial_begin(reading *out, const reading *original);
void trial_end(reading *trial);

/* The caller's filter, and those of the rules that a search for `text` sets off by more than its
 * words. No facet ignores any of it. */
filter suggester_condition(const suggester *self, slice text);

/* The total of a search for the text, with `also` added to the filter. Zero if that finds only by
 * changing or dropping words. */
status suggester_count(uint64_t *out, const suggester *self, slice text, filter also, error *err);

#endif
