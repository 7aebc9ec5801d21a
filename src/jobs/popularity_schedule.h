/* Computes one catalog's popularity when `search.popularity.schedule` says so, and at once when
 * that setting's other members change. One thread calls these functions. */
#ifndef AISLE_JOBS_POPULARITY_SCHEDULE_H
#define AISLE_JOBS_POPULARITY_SCHEDULE_H

#include "jobs/catalog_schedule.h"
#include "jobs/task.h"

/* Starts as {0}, and does not move. */
typedef struct popularity_schedule {
    const schedule_context *shared;
    const char *catalog_name;
    task *thread;
    bool is_planned;
    int64_t change_mark;
    int64_t due_at;
    int64_t tried_at;        /* by this server, or else when it first looked */
    uint64_t tried_settings; /* a hash, so that a failure is not tried again at once */
    uint64_t settings;
    error told;
    error told_of_update; /* the thread's */
} popularity_schedule;

void popularity_schedule_tick(popularity_schedule *self, catalog *target,
                              const schedule_context *shared);

static inline bool popularity_schedule_is_idle(popularity_schedule *self)
{
    return task_reap(&self->thread);
}

#endif
