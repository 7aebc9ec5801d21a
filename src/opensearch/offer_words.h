/* Reads offers' words as a layout's index has them. One thread at a time. */
#ifndef AISLE_OPENSEARCH_OFFER_WORDS_H
#define AISLE_OPENSEARCH_OFFER_WORDS_H

#include "index/term_reader.h"
#include "opensearch/layout.h"

typedef struct offer_words {
    index_layout *layout;
    analyzer *reader;
    term_reader *terms; /* has those of the latest offer */
    struct offer_words *next;
} offer_words;

offer_words *offer_words_new(const index_layout *layout);
void offer_words_free(offer_words *self); /* accepts NULL */

offer_terms offer_words_read(offer_words *self, const offer *item);

#endif
