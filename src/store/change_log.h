/* The live changes that are not yet folded into files. Each commit is one row of the table
 * `change_log`, whose records are three packed texts each: a key, its new state and perhaps an
 * offer.
 *
 * A tail holds those rows in memory. One thread adds to it while any others read it, each as far as
 * its own position, so every view between two folds shares one tail. */
#ifndef AISLE_STORE_CHANGE_LOG_H
#define AISLE_STORE_CHANGE_LOG_H

#include "store/change_state.h"
#include "store/database.h"

#include <stdatomic.h>

void change_record_write(buffer *out, slice key, const change_state *state, slice body);

/* Within a transaction. */
status change_log_append(database *db, int64_t position, slice records, error *err);

/* Likewise. Removes the rows up to the position, which a fold has taken in. */
status change_log_drop(database *db, int64_t position, error *err);

typedef struct log_head {
    int64_t release; /* the live one */
    int64_t folded_at;
    int64_t position; /* of the latest change, folded or not */
} log_head;

status change_log_head(log_head *out, database *db, error *err);

typedef struct change_node {
    slice key;
    slice state; /* packed, and known to unpack */
    slice body;  /* of the key's latest put in the tail, if it has one */
    int64_t position;
    bool replaces; /* it is a put or a delete */
    uint32_t hash;
    const struct change_node *earlier;     /* of the same key, or NULL */
    const struct change_node *same_bucket; /* earlier */
    _Atomic(const struct change_node *) next;
} change_node;

typedef struct change_tail change_tail;

/* Of the changes after `start`. */
change_tail *change_tail_new(int64_t start);
void change_tail_free(change_tail *self);

/* Reads the rows that it lacks. */
status change_tail_catch_up(change_tail *self, database *db, error *err);

int64_t change_tail_end(const change_tail *self);

typedef struct change_counts {
    uint64_t replacements;
    uint64_t patches;
    uint64_t bytes;
} change_counts;

change_counts change_tail_counts(const change_tail *self);

/* The one after `node`, or with NULL the first. NULL if there is none up to the position. */
const change_node *change_tail_next(const change_tail *self, const change_node *node,
                                    int64_t position);

/* The key's latest up to the position, or NULL. */
const change_node *change_tail_find(const change_tail *self, slice key, int64_t position);

/* As dictionary_prefetch, for such a search. */
void change_tail_prefetch(const change_tail *self, uint64_t hash, int step);

#endif
