/* PostgreSQL leaves a long (TOAST) value out of an update that did not change it, and Debezium
 * writes a placeholder. This takes what that column gave from the offer that is stored. */
#ifndef AISLE_SYNC_TOPIC_GAPS_H
#define AISLE_SYNC_TOPIC_GAPS_H

#include "sync/live_run.h"

/* The first column that has the placeholder, or NULL. */
const char *topic_row_first_gap(json_object *row);

/* Gathers the row's put, or its delete if it is not kept. Earlier changes of that offer have to be
 * committed. It changes the row. STATUS_INVALID: it is rejected, or a gap cannot be filled. */
status topic_row_put_with_gaps(live_run *run, json_object *row, int64_t version, error *err);

#endif
