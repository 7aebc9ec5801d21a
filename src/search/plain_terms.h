/* Text as rules and plugins compare it: without case, accents or plurals, and with no word
 * corrected or left out. */
#ifndef AISLE_SEARCH_PLAIN_TERMS_H
#define AISLE_SEARCH_PLAIN_TERMS_H

#include "base/arena.h"
#include "text/analyzer.h"

typedef struct plain_term {
    slice term;  /* never empty, and without spaces */
    slice typed; /* the part of the text that it comes from; these rise and never overlap */
} plain_term;

typedef struct plain_terms {
    const plain_term *items;
    size_t count;
} plain_terms;

plain_terms plain_terms_of(analyzer *words, slice text, arena *pool);

#endif
