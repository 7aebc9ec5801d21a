/* Gathers the words of a segment's offers, and writes its terms, postings, lexicon and title
 * lengths. */
#ifndef AISLE_INDEX_TERM_WRITER_H
#define AISLE_INDEX_TERM_WRITER_H

#include "model/offer.h"
#include "store/container.h"
#include "text/analyzer.h"

typedef struct term_writer term_writer;

/* Borrows the analyzer. */
term_writer *term_writer_new(analyzer *words, const char *private_fields);
void term_writer_free(term_writer *writer);

void term_writer_add(term_writer *writer, const offer *item);

/* Roughly the memory that it holds. */
size_t term_writer_bytes(const term_writer *writer);

void term_writer_finish(term_writer *writer, container_writer *file);

#endif
