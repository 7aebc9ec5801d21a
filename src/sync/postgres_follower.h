/* Follows PostgreSQL by logical replication. The stream only tells which rows changed: their offers
 * are read through the source's query, once the change is readable. */
#ifndef AISLE_SYNC_POSTGRES_FOLLOWER_H
#define AISLE_SYNC_POSTGRES_FOLLOWER_H

#include "sync/live_run.h"

/* A connector's `follow` and `retire`. */
status postgres_follow(live_run *run, error *err);
status postgres_retire(live_run *run, error *err);

#endif
