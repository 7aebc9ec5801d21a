/* Reads the words of live changes. A delta has a few offers, so reading all their tokens anew would
 * be most of the work of a write. This is therefore handed on from each generation to the next. */
#ifndef AISLE_INDEX_DELTA_WORDS_H
#define AISLE_INDEX_DELTA_WORDS_H

#include "index/term_reader.h"
#include "store/manifest.h"

/* One thread at a time. */
typedef struct delta_words delta_words;

/* A reader for a new segment, which is borrowed from *held. That starts as NULL, and is only ever
 * used with the settings of one release. */
term_reader *delta_words_start(delta_words **held, const manifest *release);

void delta_words_free(delta_words *self);

#endif
