/* Reads rows by key and commits them, under a lock that all processes take for the source. */
#ifndef AISLE_SYNC_ROW_COPIER_H
#define AISLE_SYNC_ROW_COPIER_H

#include "sync/row_query.h"

typedef enum drift_kind { DRIFT_ADDED, DRIFT_CHANGED, DRIFT_REMOVED, DRIFT_KINDS } drift_kind;

/* Starts as {0}. */
typedef struct drift_tally {
    int64_t counts[DRIFT_KINDS];
    string_table examples[DRIFT_KINDS];
    int64_t rejected; /* rows, while offers are kept */
} drift_tally;

void drift_tally_add(drift_tally *self, drift_kind kind, slice id);
void drift_tally_free(drift_tally *self);

typedef struct row_copier {
    row_query query;
    char *folder; /* of the lock, and for temporary files */
    char *queue_folder;
} row_copier;

/* The caller closes *out either way. */
status row_copier_open(row_copier *out, live_run *run, error *err);
void row_copier_close(row_copier *self);

typedef struct copy_options {
    json_object *checkpoint; /* or NULL */
    drift_tally *tally;      /* or NULL */
    bool keeps_offers;       /* even those that the database no longer gives */
    bool are_keys_trimmed;   /* so a row's own may have spaces around it */
} copy_options;

/* One batch of distinct keys, with whatever else the run has gathered. */
status row_copier_copy(row_copier *self, slice_list keys, copy_options options, error *err);

#endif
