/* Deletes one catalog's expired events: at the start, every hour, and when its section `events`
 * changes. One thread calls these functions. */
#ifndef AISLE_JOBS_EXPIRY_SCHEDULE_H
#define AISLE_JOBS_EXPIRY_SCHEDULE_H

#include "jobs/catalog_schedule.h"
#include "jobs/task.h"

/* Starts as {0}, and does not move. */
typedef struct expiry_schedule {
    const schedule_context *shared;
    const char *catalog_name;
    task *thread;
    int64_t revision;
    int64_t due_at;
} expiry_schedule;

void expiry_schedule_tick(expiry_schedule *self, catalog *target, const schedule_context *shared);

static inline bool expiry_schedule_is_idle(expiry_schedule *self)
{
    return task_reap(&self->thread);
}

#endif
