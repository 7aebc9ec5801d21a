/* Gathers the words of a segment's offers, and writes its terms, postings, lexicon and title
 * lengths. */
#ifndef AISLE_INDEX_TERM_WRITER_H
#define AISLE_INDEX_TERM_WRITER_H

#include "model/field_schema.h"
#include "model/offer.h"
#include "store/container.h"
#include "text/analyzer.h"

typedef struct term_writer term_writer;

/* Borrows the analyzer. */
term_writer *term_writer_new(analyzer *words, const char *private_fields);
void term_writer_free(term_writer *writer);

/* Fields that are declared as anything but text have no words. It borrows from the schema. */
void term_writer_declare(term_writer *writer, const field_schema *schema);

void term_writer_add(term_writer *writer, const offer *item);

typedef struct offer_terms {
    size_t count;
    size_t title_words;
} offer_terms;

/* For a writer that makes no segment: it forgets the offer before. The next two then give this
 * one's terms and impacts. The impact of a term that it lacks is zero. */
offer_terms term_writer_read_alone(term_writer *writer, const offer *item);
slice term_writer_get(uint8_t *impact, const term_writer *writer, size_t number);
uint8_t term_writer_find(const term_writer *writer, slice term);

/* Roughly the memory that it holds. */
size_t term_writer_bytes(const term_writer *writer);

void term_writer_finish(term_writer *writer, container_writer *file);

#endif
