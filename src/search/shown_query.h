/* Spells a completed query for people: in lower case, and with the marks that the catalog gives its
 * words in that company, so that `dong ho` is shown as `đồng hồ`. */
#ifndef AISLE_SEARCH_SHOWN_QUERY_H
#define AISLE_SEARCH_SHOWN_QUERY_H

#include "search/reading.h"

/* `head` is as typed, and `word` is folded. *out is in the reading's arena. */
status shown_query_make(slice *out, reading *within, slice head, slice word, filter condition,
                        error *err);

#endif
