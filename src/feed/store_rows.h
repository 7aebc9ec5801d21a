/* Keeps stock by location small in a snapshot. A supplement with a row for each offer and store may
 * have tens of millions, so the rows of one key are gathered into one record: the first of them,
 * with the packed list of all. */
#ifndef AISLE_FEED_STORE_ROWS_H
#define AISLE_FEED_STORE_ROWS_H

#include "feed/staging.h"

void store_rows_free(struct store_rows *self);

/* Takes the row that the worker has just made, whose key is in its scratch. False if that is not
 * one store's, or has to be stored as it is. */
bool store_rows_gather(stage_worker *worker, const offer *row, const record *fields,
                       const provenance *from);

/* Writes what all the workers have gathered. */
status store_rows_write(staging *job, error *err);

/* Stages a gathered record's rows again one by one, for other rules or another map. False if it is
 * no such record. */
bool store_rows_scatter(stage_worker *worker, const record *fields, const provenance *from);

#endif
