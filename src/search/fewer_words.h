/* Asks for fewer of a query's words. The most useful one stays required, the others count, and as
 * many of those are asked for as some offers have. Scores weigh each word by its rarity, so the
 * offers that lack only the least useful come first. */
#ifndef AISLE_SEARCH_FEWER_WORDS_H
#define AISLE_SEARCH_FEWER_WORDS_H

#include "search/query_text.h"

/* *kept has the words of the best hit. It is empty, with *out unchanged, if nothing more than the
 * `hits` of all the words can be found. */
status fewer_words_find(text_query *out, slice *kept, reading *within, query_words *words,
                        uint64_t hits, bool by_product, error *err);

#endif
