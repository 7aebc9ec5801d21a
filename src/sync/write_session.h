/* Turns the API's writes into changes, and commits them. HTTP and the command line both come
 * through here. */
#ifndef AISLE_SYNC_WRITE_SESSION_H
#define AISLE_SYNC_WRITE_SESSION_H

#include "sync/offer_write.h"

/* Keeps a few sessions between requests, since opening one costs more than a write. Any number of
 * threads may share it. */
typedef struct write_desk write_desk;

/* Borrows both. */
write_desk *write_desk_new(change_writers *writers, const char *data_folder);
void write_desk_free(write_desk *desk);

/* One thread. */
typedef struct write_session write_session;

/* The first put makes the catalog if need be. The caller ends *out, which is NULL after a failure.
 */
status write_session_begin(write_session **out, write_desk *desk, slice catalog_name, error *err);

/* What was not committed is forgotten. */
void write_session_end(write_session *self);

/* Gathers one change, and copies what it needs. STATUS_INVALID refuses this write alone. */
status write_session_add(write_session *self, const offer_write *asked, error *err);

/* Whether the next write may come as a quick patch. A record's `stock` is a field like any other.
 */
bool write_session_takes_quick(write_session *self);

/* *out is what was gathered, in order and with its outcomes, until the session's next call. */
status write_session_commit(const change **out, write_session *self, error *err);

/* Why a change that was not found or was refused did nothing: STATUS_NOT_FOUND or STATUS_INVALID.
 * STATUS_OK for any other. */
status change_explain(const change *made, error *err);

#endif
