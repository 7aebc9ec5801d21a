/* Compares every offer of a source with its database, and repairs what differs. A first load is the
 * same, from nothing.
 *
 * The comparison only finds suspects. Each is read again as it is repaired, so that it may run
 * beside whatever follows the source, in any process. */
#ifndef AISLE_SYNC_RECONCILE_H
#define AISLE_SYNC_RECONCILE_H

#include "release/import.h"
#include "sync/live_run.h"

typedef struct reconcile_options {
    bool is_forced;                    /* past the guards */
    bool is_dry_run;                   /* changes nothing */
    void (*warn)(const char *message); /* is told by reconcile_run of a failed merge; or NULL */
} reconcile_options;

/* The caller puts *report, which tells of a failure too:
 *
 *   source, at
 *   status                     in_step, repaired, held or failed; in a dry run, drifted
 *   rows, rejected             that the query gave
 *   added, changed, removed    offers, with a few ids of each in `examples`
 *   held, reasons              how many removals the guards stopped, and why
 *   error */
status reconcile_source(json_object **report, live_run *run, reconcile_options options, error *err);

/* The named sources or, with none, all that have a `query`. One that fails stops no other. The
 * caller puts *report, which is {"sources": [...]}, or NULL after a failure. */
status reconcile_run(json_object **report, const catalog_address *address, const char *const *names,
                     size_t count, reconcile_options options, error *err);

/* Keeps the report for `status`. `load`, unless NULL, names the load that it has completed. */
status reconcile_record(live_run *run, json_object *report, const char *load, error *err);

#endif
