#include "jobs/rewrite_job.h"

#include "jobs/job_runner.h"

#include <pthread.h>

/* Live changes wait for the steps that are under way. */
enum { PRODUCTS_PER_STEP = 1000, MOST_SLICES = 16, WORKERS = 4 };

static const job_subject subject = {"publish", "cluster"};

void rewrite_job_drop(rewrite_job *self)
{
    free(self->running.tasks.items);
    free(self->keys.items);
    self->running = (job){0};
    self->keys = (product_keys){0};
}

void rewrite_job_close(rewrite_job *self)
{
    rewrite_job_drop(self);
    database_close(self->store);
}

static size_t slice_start(const rewrite_job *self, size_t number)
{
    size_t slices =
        MINIMUM((self->keys.count + PRODUCTS_PER_STEP - 1) / PRODUCTS_PER_STEP, MOST_SLICES);

    return slices > 0 ? self->keys.count * number / slices : 0;
}

static status commit(rewrite_job *self, const char *index, const char *cause, error *err)
{
    json_object *detail = json_object_new_object();

    json_set_string(detail, "channel", NULL);
    json_set_string(detail, "target", index);
    json_set_string(detail, "cause", cause);
    for (size_t i = 0; slice_start(self, i) < self->keys.count; i++)
        VECTOR_PUSH(&self->running.tasks,
                    (job_task){(int64_t)i, .total = (int64_t)(slice_start(self, i + 1) -
                                                              slice_start(self, i))});

    status result = job_commit_plan(self->store, subject,
                                    &(job_plan){.next = &self->running, .detail = detail}, err);

    json_object_put(detail);
    return result;
}

status rewrite_job_plan(rewrite_job *self, const catalog *target, const char *index,
                        const char *cause, product_keys *keys, error *err)
{
    job left = {0};
    status result = STATUS_OK;

    rewrite_job_drop(self);
    self->keys = *keys;
    *keys = (product_keys){0};
    if (self->store == NULL)
        result = job_store_open(&self->store, target->folder,
                                self->keys.count > 0 ? CATALOG_CREATE : CATALOG_EXISTING, err);
    if (result == STATUS_OK && self->store != NULL)
        result = job_load_running(&left, self->store, subject, err);
    if (result == STATUS_OK && (self->keys.count > 0 || left.id != 0))
        result = commit(self, index, cause, err);
    free(left.tasks.items);
    if (result != STATUS_OK)
        rewrite_job_drop(self);
    return result;
}

typedef struct worksite {
    const rewrite_job *work;
    const rewrite_turn *turn;
    pthread_mutex_t lock; /* over the rest, and what the turn is added to */
    uint64_t done;
    bool has_stepped;
    status outcome;
    error failure;
} worksite;

static status step(int64_t *count, void *context, const job_task *next, size_t worker, error *err)
{
    worksite *site = context;
    const rewrite_turn *turn = site->turn;
    const product_key *keys =
        site->work->keys.items + slice_start(site->work, (size_t)next->number) + next->done;
    index_writes done = INDEX_WRITES_NONE;

    (void)worker;
    *count = MINIMUM(next->total - next->done, PRODUCTS_PER_STEP);

    status result = index_write(&done, turn->index, turn->of, keys, (size_t)*count, err);

    pthread_mutex_lock(&site->lock);
    site->has_stepped = true;
    index_writes_add(turn->done, &done);
    if (result == STATUS_OK) {
        site->done += (uint64_t)*count;
        progress_report(turn->reporter, "Updating the cluster", site->done, site->work->keys.count);
    } else {
        product_keys_append(turn->doubts, keys, (size_t)*count);
        site->outcome = result;
        site->failure = *err;
    }
    pthread_mutex_unlock(&site->lock);
    return result;
}

static bool should_pause(void *context)
{
    worksite *site = context;

    pthread_mutex_lock(&site->lock);

    bool pauses = site->outcome != STATUS_OK ||
                  (site->has_stepped && site->turn->should_pause(site->turn->context));

    pthread_mutex_unlock(&site->lock);
    return pauses;
}

status rewrite_job_run(rewrite_job *self, const rewrite_turn *turn, error *err)
{
    worksite site = {self, turn, .lock = PTHREAD_MUTEX_INITIALIZER};
    const job_work work = {step, should_pause, turn->index->cancelled, &site, WORKERS};
    job_outcome outcome;

    /* The caller has backed off already, and has seen the cluster answer. */
    for (size_t i = 0; i < self->running.tasks.count; i++) {
        self->running.tasks.items[i].retry_at_ms = 0;
        site.done += (uint64_t)self->running.tasks.items[i].done;
    }

    status result = job_run(&outcome, self->store, &self->running, &work, err);

    if (site.outcome != STATUS_OK) {
        *err = site.failure;
        return site.outcome;
    }
    if (result == STATUS_OK && outcome.resume_at_ms == INT64_MAX)
        rewrite_job_drop(self);
    return result;
}
