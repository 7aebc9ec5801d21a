/* Answers of the cluster that are asked for often and change little. It forgets them all when it
 * gets large or old. Any thread may use it. */
#ifndef AISLE_OPENSEARCH_TEXT_MEMO_H
#define AISLE_OPENSEARCH_TEXT_MEMO_H

#include "base/arena.h"
#include "base/string_table.h"

#include <pthread.h>

typedef struct text_memo {
    pthread_mutex_t lock;
    string_table keys;
    VECTOR(slice) values; /* beside those */
    arena strings;
    int64_t started_at;
} text_memo;

void text_memo_start(text_memo *out);
void text_memo_free(text_memo *self);

/* *out is a copy in `pool`. */
bool text_memo_find(slice *out, text_memo *self, slice key, arena *pool);
void text_memo_add(text_memo *self, slice key, slice value);

#endif
