/* Finds the offers that have a query's words. */
#ifndef AISLE_INDEX_TEXT_MATCH_H
#define AISLE_INDEX_TEXT_MATCH_H

#include "index/found_words.h"

/* False if the segment lacks a word that is needed. */
bool text_match_is_possible(const found_word *words, const search *self, size_t part);

/* Asks for the postings of a segment that is soon to be searched. */
void text_match_prefetch(const found_word *words, const search *self, size_t part);

/* Sets `bits` to the live offers that match in the segment being searched. False if none does. */
bool text_match_find(uint64_t *bits, const found_word *words, search *self);

#endif
