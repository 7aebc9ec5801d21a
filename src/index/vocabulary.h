/* The lexicons of a generation, made on first use. Making one of every segment takes a while, so
 * it is handed on from one generation to the next, and newer segments get smaller ones beside it.
 */
#ifndef AISLE_INDEX_VOCABULARY_H
#define AISLE_INDEX_VOCABULARY_H

#include "index/generation.h"
#include "text/lexicon.h"

typedef struct vocabulary {
    struct vocabulary_history *history; /* shared with the generations before and after */
    atomic_bool is_made;
    lexicon_list lexicons;
} vocabulary;

/* `earlier` may be NULL. */
void vocabulary_open(vocabulary *out, const vocabulary *earlier);
void vocabulary_close(vocabulary *self);

lexicon_list vocabulary_get(vocabulary *self, const generation *index);

#endif
