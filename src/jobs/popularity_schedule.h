/* Computes one catalog's popularity when `search.popularity.schedule` says so, and at once when
 * that setting's other members change. One thread calls these functions. */
#ifndef AISLE_JOBS_POPULARITY_SCHEDULE_H
#define AISLE_JOBS_POPULARITY_SCHEDULE_H

#include "jobs/planned_work.h"

/* Starts as {0}, and does not move. */
typedef struct popularity_schedule {
    planned_work work;       /* first, so that a pointer to it is a pointer to this */
    uint64_t settings;       /* a hash of those that were planned with */
    uint64_t tried_settings; /* so that a failure is not tried again at once */
    error told_of_update;    /* the thread's */
} popularity_schedule;

void popularity_schedule_tick(popularity_schedule *self, catalog *target,
                              const schedule_context *shared);

#endif
