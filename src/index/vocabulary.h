/* The lexicons of a generation, made on first use. Making one of every segment takes a while, so
 * it is handed on from one generation to the next, and newer segments get a small one beside it. */
#ifndef AISLE_INDEX_VOCABULARY_H
#define AISLE_INDEX_VOCABULARY_H

#include "index/generation.h"
#include "text/lexicon.h"

#include <pthread.h>

typedef struct vocabulary {
    pthread_mutex_t making;
    atomic_bool is_made;
    lexicon *older;
    VECTOR(uint64_t) serials; /* of the segments in that one */
    lexicon *newer;
} vocabulary;

/* `earlier` may be NULL. */
void vocabulary_open(vocabulary *out, vocabulary *earlier);
void vocabulary_close(vocabulary *self);

lexicon_list vocabulary_get(vocabulary *self, const generation *index);

#endif
