/* Builds one segment in memory and writes it. One thread per writer. */
#ifndef AISLE_INDEX_SEGMENT_WRITER_H
#define AISLE_INDEX_SEGMENT_WRITER_H

#include "index/segment.h"
#include "index/term_reader.h"
#include "model/product.h"

typedef struct segment_writer segment_writer;

/* Borrows both. The reader is a new one, or has been told that it is reused. */
segment_writer *segment_writer_new(term_reader *reader, const product_grouping *grouping);
void segment_writer_free(segment_writer *writer);

/* Once all are added: which share of them is displaced, as in segment_summary. */
void segment_writer_note_displaced(segment_writer *writer, double share);

/* Whether it has as many offers, or takes as much memory, as a segment may. */
bool segment_writer_is_full(const segment_writer *writer);

/* Searches are fastest where a product's offers are added one after another. */
void segment_writer_add(segment_writer *writer, const offer *item, uint64_t hash);

/* After at least one offer, and only once. With no path it stays in memory. The caller releases
 * *out, which is NULL after a failure. */
status segment_writer_finish(segment **out, segment_writer *writer, const char *path, error *err);

#endif
