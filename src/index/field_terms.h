/* The terms of one field's text. Variants share most of theirs, so the last text is kept. */
#ifndef AISLE_INDEX_FIELD_TERMS_H
#define AISLE_INDEX_FIELD_TERMS_H

#include "index/term_memo.h"
#include "text/phrases.h"

typedef struct term_owner {
    uint32_t word;
    bool is_part;
} term_owner;

/* Starts as {0}. */
typedef struct field_terms {
    buffer text;
    VECTOR(uint32_t) terms;
    size_t length; /* in words; of a name, without its function words */

    /* The rest is only for names. */
    VECTOR(term_owner) owners; /* beside the terms */
    VECTOR(uint8_t) marks;     /* likewise: a role and a position, as in an impact */
    VECTOR(phrase_word) words;
    VECTOR(uint32_t) entries; /* beside the words */
} field_terms;

/* For descriptions and attributes. False if the text is the last one again. */
bool field_terms_read_prose(field_terms *self, term_memo *memo, slice text);

/* For titles, brands, categories and codes. `brand`, unless NULL, has the offer's brand. */
void field_terms_read_name(field_terms *self, term_memo *memo, slice text,
                           const field_terms *brand);

/* Makes the next read a new one even if the text is the same. */
void field_terms_forget(field_terms *self);
void field_terms_free(field_terms *self);

#endif
