/* Reads what PostgreSQL streams from a logical slot: version 1 of pgoutput, with values as text.
 * Only committed transactions are sent, whole and in the order of their commits. */
#ifndef AISLE_SYNC_PGOUTPUT_H
#define AISLE_SYNC_PGOUTPUT_H

#include "base/arena.h"
#include "base/buffer.h"

typedef enum pgoutput_kind {
    PGOUTPUT_OTHER, /* says nothing of rows */
    PGOUTPUT_KEEPALIVE,
    PGOUTPUT_BEGIN,
    PGOUTPUT_COMMIT,
    PGOUTPUT_RELATION,
    PGOUTPUT_ROW, /* inserted, updated or deleted */
    PGOUTPUT_TRUNCATE,
} pgoutput_kind;

typedef struct pgoutput_message {
    pgoutput_kind kind;
    uint64_t position;    /* keepalive, commit: all before it has been sent */
    bool wants_reply;     /* keepalive */
    uint32_t transaction; /* begin */
    int64_t age;          /* begin: microseconds from the commit until this was sent */
    uint32_t table;       /* relation, row */
    slice_list columns;   /* relation: their names */

    /* Row: beside the relation's columns, or empty. A value has no `data` if it is NULL or was not
     * sent. `before` has only the replica identity, and in an update only if that changed. */
    slice_list before;
    slice_list after;
} pgoutput_message;

/* `bytes` is one CopyData message. *out borrows from it and from `pool`. STATUS_CORRUPT. */
status pgoutput_parse(pgoutput_message *out, slice bytes, arena *pool, error *err);

/* The client's reply: all before `position` is durable. `now` is in microseconds since 1970. */
void pgoutput_write_reply(buffer *out, uint64_t position, int64_t now, bool wants_reply);

/* From `16/B374D848`. Zero if it is not so. */
uint64_t pgoutput_position_parse(const char *text);

/* Whether a snapshot such as `100:104:100,102` sees a transaction that has committed. */
bool pgoutput_is_visible(uint32_t transaction, slice snapshot_text);

#endif
