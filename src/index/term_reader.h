/* Turns one offer after another into terms, each with its impact. One thread per reader. */
#ifndef AISLE_INDEX_TERM_READER_H
#define AISLE_INDEX_TERM_READER_H

#include "index/scoring.h"
#include "index/term_memo.h"
#include "model/field_schema.h"
#include "model/offer.h"

enum { IMPACT_BITS = 8 };

typedef struct term_reader term_reader;

/* Borrows all three. Fields that the schema, unless NULL, declares as anything but text have no
 * words. */
term_reader *term_reader_new(analyzer *words, const char *private_fields,
                             const field_schema *schema);
void term_reader_free(term_reader *reader);

/* For a segment: an id that is its own term is then left out, unless other fields may have it. */
void term_reader_leave_out_ids(term_reader *reader);

typedef struct offer_terms {
    size_t count;
    size_t title_words;
    size_t description_words;
    const uint32_t *occurrences; /* each a term's number in the memo, then its impact */
} offer_terms;

/* The result holds until the next call, and so do the next two. Variants have what they share at
 * the same places, as a rule. */
offer_terms term_reader_read(term_reader *reader, const offer *item);
slice term_reader_get(uint8_t *impact, const term_reader *reader, size_t number);

/* Its impact, which is zero for a term that the offer lacks. */
uint8_t term_reader_find(const term_reader *reader, slice term);

/* For the offers of another segment. */
void term_reader_reuse(term_reader *reader);

const term_memo *term_reader_memo(const term_reader *reader);

/* Roughly the memory that it holds. */
size_t term_reader_bytes(const term_reader *reader);

#endif
