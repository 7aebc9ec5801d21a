/* How the titles of the most popular products go on from an unfinished word. */
#ifndef AISLE_SEARCH_POPULAR_WORDS_H
#define AISLE_SEARCH_POPULAR_WORDS_H

#include "search/reading.h"
#include "search/title_votes.h"

/* Too many terms start with less. */
enum { SHORTEST_START = 3 };

/* With one more word, which any term that starts so is. */
text_query text_with_start(text_query asked, slice start, arena *pool);

/* Of the products that `query` finds with the open word or, while that is short, with one of the
 * `likely` ones. A word's votes are those of each title, times its offer's share of popularity in
 * thousandths. *out is in the reading's pool, and is empty if no offer has a popularity. */
status popular_words_find(title_votes *out, reading *within, engine_query query,
                          const open_word *open, slice_list likely, error *err);

#endif
