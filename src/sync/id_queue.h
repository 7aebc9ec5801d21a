/* Follows a queue of changed ids: gathers them, has the row store read and commit their rows, and
 * only then acknowledges the messages. */
#ifndef AISLE_SYNC_ID_QUEUE_H
#define AISLE_SYNC_ID_QUEUE_H

#include "base/string_table.h"
#include "sync/row_store.h"

/* The first member of each kind's own state. */
typedef struct id_queue {
    live_run *run;
    string_table ids;
    size_t message_count; /* taken, and not yet acknowledged */

    /* Set by the kind, and stored. If it is another than before, every row is read again. */
    buffer identity;
    bool has_lost_messages; /* the same, whatever the identity */
} id_queue;

typedef struct id_queue_kind {
    size_t size; /* of its state, which starts as zeros */
    status (*open)(id_queue *self, error *err);

    /* Gives id_queue_add up to `most` messages, and waits that long for the first. */
    status (*take)(id_queue *self, size_t most, int64_t milliseconds, error *err);
    status (*acknowledge)(id_queue *self, error *err);
    status (*count_waiting)(int64_t *out, id_queue *self, error *err);

    /* Also after `open` failed. What was not acknowledged has to come again. */
    void (*close)(id_queue *self);
} id_queue_kind;

void id_queue_add(id_queue *self, slice message);

/* A connector's `follow` and `replay`. */
status id_queue_follow(live_run *run, const id_queue_kind *kind, error *err);
status id_queue_replay(live_run *run, slice place, slice message, error *err);

/* Refuses a URL of another scheme than these two. One with `${VAR}` passes. */
status id_queue_check_url(slice url, const char *scheme, const char *tls_scheme, error *err);

#endif
