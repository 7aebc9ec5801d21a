/* One round of work for one target, on one thread and its workers: plan if that is due, then send
 * until nothing more can be sent just now. */
#ifndef AISLE_JOBS_DELIVERY_ROUND_H
#define AISLE_JOBS_DELIVERY_ROUND_H

#include "jobs/delivery_target.h"
#include "jobs/job_runner.h"
#include "search/view.h"

typedef struct delivery_round {
    const char *catalog_name;
    const char *catalog_folder;
    delivery_target target;
    view *live;
    bool skips_back_off;

    /* Any thread may set these. The first lets the batches under way finish. */
    atomic_bool is_outdated;
    atomic_bool is_cancelled;

    /* Once it has run. */
    job_outcome outcome;
    bool has_failed;    /* outside any task; the outcome has the message */
    bool is_unrecorded; /* its failure could not be stored, as on a full disk */
    int64_t holds_until;
} delivery_round;

void delivery_round_run(delivery_round *self);

#endif
