/* Finds the search, or at least the query, that a click or a purchase came from. The rules are in
 * docs/events.md. */
#ifndef AISLE_EVENTS_SEARCH_TIES_H
#define AISLE_EVENTS_SEARCH_TIES_H

#include "base/string_table.h"
#include "events/event.h"

/* Searches are numbered from one. Zero is none, and so is an empty query. */
typedef struct search_tie {
    uint32_t search;
    uint32_t query_plus_one; /* in the caller's numbering */
    int64_t time;            /* of the event that is tied */
} search_tie;

typedef struct tie_table {
    string_table keys;
    VECTOR(search_tie) ties;
} tie_table;

/* Starts as {0}. */
typedef struct search_ties {
    uint32_t search_count;
    uint32_t searches_passed;
    tie_table by_id;
    tie_table by_visitor_and_query;
    tie_table by_visitor_and_product;
    buffer key;
} search_ties;

/* First each search, in order of time, since a click may come before the search that it names. */
void search_ties_introduce(search_ties *self, const event *search, uint32_t query_plus_one);

/* Then those searches again and the clicks and purchases among them, in the same order. */
search_tie search_ties_follow(search_ties *self, const event *item, uint32_t query_plus_one);

void search_ties_free(search_ties *self);

#endif
