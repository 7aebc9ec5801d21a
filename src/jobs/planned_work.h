/* Work on a catalog that runs on a thread of its own, at a time that follows from what the catalog
 * stores. One thread calls these functions. */
#ifndef AISLE_JOBS_PLANNED_WORK_H
#define AISLE_JOBS_PLANNED_WORK_H

#include "jobs/catalog_schedule.h"
#include "jobs/task.h"

/* Starts as {0}, and does not move. */
typedef struct planned_work {
    const schedule_context *shared;
    const char *catalog_name;
    task *thread;
    bool is_planned;
    int64_t mark;
    int64_t due_at;
    int64_t tried_at; /* by this server, which may not have been able to store that */
    error told;
} planned_work;

typedef struct work_kind {
    const char *setting; /* that a failure to plan is blamed on */

    /* A number that changes when the plan has to be made again. */
    status (*read_mark)(int64_t *out, catalog *target, error *err);

    /* Sets `due_at`, unless the work is never due. */
    status (*plan)(planned_work *self, catalog *target, int64_t now, error *err);
    void (*run)(void *self);
} work_kind;

/* True if it has started the work. */
bool planned_work_tick(planned_work *self, const work_kind *kind, catalog *target,
                       const schedule_context *shared);

static inline bool planned_work_is_idle(planned_work *self)
{
    return task_reap(&self->thread);
}

#endif
