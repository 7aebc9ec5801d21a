/* Follows a database by polling its query on a (time, id) cursor.
 *
 * A transaction may commit after others with later times have been read. So further cursors trail
 * the first, each going only as far as the first had got some while ago. That needs no clock in
 * common with the database, and works for a version number as well as for a time. */
#ifndef AISLE_SYNC_POLL_FOLLOWER_H
#define AISLE_SYNC_POLL_FOLLOWER_H

#include "sync/row_store.h"

/* The members of the setting `poll`. */
extern const json_rule poll_rules[];

bool poll_is_chosen(json_object *settings);

/* A connector's `follow`. */
status poll_follow(live_run *run, error *err);

#endif
