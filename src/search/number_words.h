/* The other ways to write a query's numbers: `three way` for `3-Way`, and `12k` for `12,000`. */
#ifndef AISLE_SEARCH_NUMBER_WORDS_H
#define AISLE_SEARCH_NUMBER_WORDS_H

#include "search/query_words.h"
#include "search/reading.h"

void number_words_add(query_words *words, reading *within);

#endif
