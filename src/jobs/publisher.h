/* Brings a catalog's cluster to its live view, by the least work that does it: the products that
 * live changes name, a job for those whose digests differ, or a whole index. */
#ifndef AISLE_JOBS_PUBLISHER_H
#define AISLE_JOBS_PUBLISHER_H

#include "publishing/control_view.h"
#include "publishing/published_state.h"

/* One thread at a time. */
typedef struct publisher publisher;

/* All of it outlives the publisher. */
typedef struct publisher_options {
    catalog *target;

    /* With all that any process has committed. The caller releases *out. */
    status (*open_live)(view **out, void *context, error *err);

    /* Whether a job should make way, since there may be a later view. Asked on any thread. */
    bool (*has_news)(const view *held, void *context);

    /* Unless NULL, called whenever searches may find more than before, and after a failure. */
    void (*tell)(const published_state *state, void *context);
    void *context;
    const atomic_bool *cancelled;
    const progress *reporter; /* may be NULL */
} publisher_options;

publisher *publisher_new(const publisher_options *options);
void publisher_free(publisher *self); /* accepts NULL */

typedef struct publish_wishes {
    bool verifies;      /* it compares with the cluster, whatever is on record */
    bool may_build;     /* despite `full_builds: manual`, or a pause */
    bool starts_afresh; /* these two are as in build_order */
    bool takes_over;
} publish_wishes;

typedef struct publish_report {
    bool was_busy;      /* another process has the lock, so nothing was done */
    json_object *built; /* as build_report_json gives it, or NULL. The caller puts it either way */
    index_writes updated;
    held_view reached; /* for replicas. The caller releases its source, which may be NULL */
} publish_report;

/* Returns once the cluster has a view that was live at the call or later. After a failure the next
 * call goes on from there. STATUS_FORBIDDEN: it is left to `aisle publish` or `aisle resume`. */
status publisher_catch_up(publish_report *out, publisher *self, publish_wishes wishes, error *err);

#endif
