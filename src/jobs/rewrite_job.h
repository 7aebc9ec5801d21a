/* The job that rewrites a list of products in an index, in slices that run side by side. */
#ifndef AISLE_JOBS_REWRITE_JOB_H
#define AISLE_JOBS_REWRITE_JOB_H

#include "base/progress.h"
#include "jobs/job_store.h"
#include "publishing/index_writes.h"

/* Starts as {0}. */
typedef struct rewrite_job {
    database *store; /* NULL until the catalog has a job */
    job running;
    product_keys keys;
} rewrite_job;

/* Takes over the keys, which may be none, and supersedes the job that any process has left. */
status rewrite_job_plan(rewrite_job *self, const catalog *target, const char *index,
                        const char *cause, product_keys *keys, error *err);

typedef struct rewrite_turn {
    const index_link *index; /* with its `cancelled` set */
    const publication *of;
    bool (*should_pause)(void *context); /* on any thread, once the turn has done something */
    void *context;
    const progress *reporter;
    index_writes *done;   /* is added to */
    product_keys *doubts; /* gets those whose writing failed */
} rewrite_turn;

/* Until it is done, is paused or fails. The next turn goes on from there. */
status rewrite_job_run(rewrite_job *self, const rewrite_turn *turn, error *err);

static inline bool rewrite_job_is_pending(const rewrite_job *self)
{
    return self->keys.count > 0;
}

/* Forgets what is left, which stays on record until the next plan. */
void rewrite_job_drop(rewrite_job *self);
void rewrite_job_close(rewrite_job *self);

#endif
