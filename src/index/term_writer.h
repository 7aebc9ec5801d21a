/* Gathers the words of a segment's offers, and writes its terms, postings, lexicon and lengths. */
#ifndef AISLE_INDEX_TERM_WRITER_H
#define AISLE_INDEX_TERM_WRITER_H

#include "index/segment_format.h"
#include "index/term_reader.h"

typedef struct term_writer term_writer;

/* Borrows the reader. */
term_writer *term_writer_new(term_reader *reader);
void term_writer_free(term_writer *writer);

void term_writer_add(term_writer *writer, const offer *item, bool starts_run);

/* Roughly the memory that it holds. */
size_t term_writer_bytes(const term_writer *writer);

/* Sets the summary's shortest lengths. */
void term_writer_finish(term_writer *writer, segment_summary *summary, container_writer *file);

#endif
