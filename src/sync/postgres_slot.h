/* What the server holds for a replicated source: its publication and its slot. */
#ifndef AISLE_SYNC_POSTGRES_SLOT_H
#define AISLE_SYNC_POSTGRES_SLOT_H

#include "sync/postgres_watch.h"

/* That the server's version and settings allow logical replication. */
status slot_check_server(postgres_link *link, error *err);

/* The replication connection. A refusal is given its remedy. */
status slot_connect(postgres_link **out, postgres_link *link, error *err);

const char *slot_publication(const live_run *run);

/* Changes whenever the publication or the watched tables are no longer the same ones. */
status slot_signature(uint64_t *out, postgres_link *link, const watch_list *watched, error *err);

/* How far the slot has been confirmed, or zero if it is gone or of no use. */
status slot_position(uint64_t *out, postgres_link *link, error *err);

/* Makes the publication right, and a new slot. On success, every transaction that the slot will not
 * send is readable. */
status slot_create(postgres_link *link, postgres_link *stream, const watch_list *watched,
                   error *err);

/* Drops the slot, and the publication if it is ours to drop. */
status slot_retire(postgres_link *link, error *err);

#endif
