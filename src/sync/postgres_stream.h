/* Shared by postgres_follower.c, which starts a stream, and postgres_stream.c, which reads it.
 *
 * The position is {"of", "lsn"}: which server, tables and publication, and how far. The server is
 * told only of positions that are stored, so a slot that is further on has been read by another. */
#ifndef AISLE_SYNC_POSTGRES_STREAM_H
#define AISLE_SYNC_POSTGRES_STREAM_H

#include "sync/postgres_slot.h"
#include "sync/row_store.h"

/* Times are on the clock that never steps. */
typedef struct follower {
    live_run *run;
    row_store *store;
    postgres_link *link; /* the store's */
    postgres_link *stream;
    watch_list watched;
    uint64_t signature;
    char *subject;
    uint64_t stored;
    uint64_t received; /* all before it is stored or pending */
    int64_t stored_at;
    int64_t heard_at;
    int64_t checked_at;
    bool is_asked; /* for a reply */

    /* The transaction that is being received. */
    bool is_inside;
    uint32_t transaction;
    int64_t committed_at;

    /* Pending. */
    VECTOR(uint32_t) transactions;
    int64_t first_received_at;
    int64_t first_committed_at;
    bool needs_load;

    VECTOR(slice) batch;
    arena message;
} follower;

/* Reads those offers again, and commits them with the position. */
status follower_store(follower *self, slice_list ids, uint64_t lsn, error *err);

/* Receives for a moment, and does whatever is due. */
status follower_take_turn(follower *self, error *err);

#endif
