/* Proposes what an unfinished word may become, from the offers that the words before it find. The
 * lexicon has the words that are common in the catalog, and a sample of those offers' titles has
 * the ones that are common among them, codes too. */
#ifndef AISLE_SEARCH_NEXT_WORDS_H
#define AISLE_SEARCH_NEXT_WORDS_H

#include "search/open_word.h"
#include "search/suggester.h"

/* The likeliest first, folded but with their marks. A word may be there twice. With `edits`, they
 * start with something that is so many typos from the open word. */
status next_words_find(slice_list *out, const suggester *self, const open_word *open,
                       filter condition, int edits, error *err);

#endif
