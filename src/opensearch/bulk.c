#include "opensearch/bulk.h"

#include "base/clock.h"
#include "base/quantity.h"
#include "opensearch/bulk_batch.h"
#include "opensearch/bulk_pace.h"

#include <pthread.h>

enum { TIMEOUTS_OF_PATIENCE = 4, CANCEL_CHECK_MS = 50, ACTION_BYTES = 80 };

struct bulk_sender {
    cluster *destination;
    char *path;
    int64_t patience; /* in microseconds */
    const atomic_bool *cancelled;
    atomic_bool is_stopped;

    pthread_mutex_t lock; /* over all that follows */
    pthread_cond_t changed;
    bulk_batch filling;
    bulk_batch ready; /* goes as soon as a request ends, so the cluster waits for nobody */
    bulk_pace pace;
    bulk_counts counts;
    size_t under_way;
    int64_t progressed_at;
    status failure;
    error cause;
    pthread_t threads[BULK_MOST_PARALLEL];
    size_t thread_count;
};

/* One batch, from its first request until all of it is taken. */
typedef struct delivery {
    bulk_batch batch;
    size_t next;
    bulk_batch again; /* of those before `next` */
    int64_t started_at;
    int setbacks; /* in a row */
    cluster_answer answer;
} delivery;

static void stop(bulk_sender *self, status failure, const error *cause)
{
    if (self->failure == STATUS_OK && failure != STATUS_OK) {
        self->failure = failure;
        self->cause = *cause;
    }
    atomic_store(&self->is_stopped, true);
    pthread_cond_broadcast(&self->changed);
}

static void explain_size(bulk_part one, error *err)
{
    buffer size = {0};

    size_write(&size, bulk_part_lines(one).length);
    error_write(err,
                "at %s, it is more than the cluster takes in one request; raise the cluster's "
                "http.max_content_length or its proxy's limit, or make the product smaller",
                buffer_string(&size));
    bulk_part_blame(one, err);
    buffer_free(&size);
}

/* Whether there is still reason to hope. */
static bool record(bulk_sender *self, const delivery *job, const bulk_sample *sample,
                   const bulk_counts *counts)
{
    int64_t now = clock_microseconds();

    pthread_mutex_lock(&self->lock);
    bulk_pace_learn(&self->pace, sample);
    self->counts.written += counts->written;
    self->counts.superseded += counts->superseded;
    self->counts.retried += counts->retried;
    self->counts.requests++;
    if (counts->written + counts->superseded > 0)
        self->progressed_at = now;

    bool has_hope = now - MAXIMUM(self->progressed_at, job->started_at) < self->patience;

    pthread_mutex_unlock(&self->lock);
    return has_hope;
}

static bulk_outcome outcome_of(status result)
{
    if (result == STATUS_TOO_LARGE)
        return BULK_TOO_LARGE;
    return result == STATUS_OK ? BULK_TAKEN : BULK_PUSHED_BACK;
}

/* One request. It succeeds unless the sender has to give up. */
static status send_part(bulk_sender *self, delivery *job, error *err)
{
    pthread_mutex_lock(&self->lock);

    bulk_pace pace = self->pace;

    pthread_mutex_unlock(&self->lock);

    bulk_part part = bulk_batch_part(&job->batch, job->next, pace.bytes);
    int64_t sent_at = clock_microseconds();
    cluster_request request = {.path = self->path,
                               .body = bulk_part_lines(part),
                               .is_lines = true,
                               .deadline = sent_at + self->patience,
                               .cancelled = &self->is_stopped};
    bulk_counts counts = {0};
    status result = cluster_send(&job->answer, self->destination, &request, err);

    if (result == STATUS_OK) {
        result = bulk_part_settle(&counts, &job->again, part, buffer_slice(&job->answer.body), err);
        job->next += part.count;
    } else {
        result = result == STATUS_LATE ? STATUS_UNAVAILABLE : result;
        counts.retried = part.count;
    }

    bulk_sample sample = {outcome_of(result), request.body.length,
                          (clock_microseconds() - sent_at) / MICROSECONDS_PER_MILLISECOND,
                          pace.cuts};
    bool has_hope = record(self, job, &sample, &counts);

    if (counts.written + counts.superseded > 0)
        job->setbacks = 0;
    if (result == STATUS_UNAVAILABLE && has_hope) {
        cluster_wait_to_retry(self->destination, &request, &job->answer, ++job->setbacks);
        return STATUS_OK;
    }
    if (result == STATUS_TOO_LARGE && part.count > 1)
        return STATUS_OK;
    if (result == STATUS_TOO_LARGE)
        explain_size(part, err);
    return result;
}

static status deliver(bulk_sender *self, bulk_batch batch, error *err)
{
    delivery job = {.batch = batch, .started_at = clock_microseconds()};
    status result = STATUS_OK;

    while (result == STATUS_OK && job.batch.ends.count > 0 && !atomic_load(&self->is_stopped)) {
        result = send_part(self, &job, err);
        if (job.next == job.batch.ends.count) {
            bulk_batch_free(&job.batch);
            job.batch = job.again;
            job.again = (bulk_batch){0};
            job.next = 0;
        }
    }
    bulk_batch_free(&job.batch);
    bulk_batch_free(&job.again);
    buffer_free(&job.answer.body);
    return result;
}

static void *work(void *context)
{
    bulk_sender *self = context;
    error err = {0};

    pthread_mutex_lock(&self->lock);
    while (!atomic_load(&self->is_stopped)) {
        if (self->ready.ends.count == 0 || self->under_way >= self->pace.parallel) {
            pthread_cond_wait(&self->changed, &self->lock);
            continue;
        }

        bulk_batch batch = self->ready;

        self->ready = (bulk_batch){0};
        self->under_way++;
        pthread_cond_broadcast(&self->changed);
        pthread_mutex_unlock(&self->lock);

        status result = deliver(self, batch, &err);

        pthread_mutex_lock(&self->lock);
        self->under_way--;
        if (result != STATUS_OK)
            stop(self, result, &err);
        pthread_cond_broadcast(&self->changed);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

bulk_sender *bulk_start(cluster *destination, const bulk_options *options)
{
    const cluster_settings *settings = cluster_settings_of(destination);
    bulk_sender *self = NEW(bulk_sender);
    int64_t patience_ms = options->patience_ms > 0 ? options->patience_ms
                                                   : settings->timeout_ms * TIMEOUTS_OF_PATIENCE;

    self->destination = cluster_retain(destination);
    self->path = string_format("/%s/_bulk?" BULK_ANSWER_FILTER "%s", options->index,
                               options->is_alias ? "&require_alias=true" : "");
    self->patience = patience_ms * MICROSECONDS_PER_MILLISECOND;
    self->cancelled = options->cancelled;
    self->pace = bulk_pace_start(settings->urls.count);
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    return self;
}

static bool goes_on(bulk_sender *self)
{
    static const error cancelled = {.message = "sending to the cluster was cancelled"};

    if (self->cancelled != NULL && atomic_load(self->cancelled))
        stop(self, STATUS_LATE, &cancelled);
    return self->failure == STATUS_OK;
}

static void wait_for_change(bulk_sender *self)
{
    struct timespec until = clock_timespec(clock_now_in_microseconds() +
                                           (int64_t)CANCEL_CHECK_MS * MICROSECONDS_PER_MILLISECOND);

    pthread_cond_timedwait(&self->changed, &self->lock, &until);
}

/* Until `filling` is empty, or has room for that many bytes. */
static void make_room(bulk_sender *self, size_t bytes)
{
    while (goes_on(self) && self->filling.ends.count > 0 &&
           bytes > self->pace.bytes - MINIMUM(self->filling.lines.length, self->pace.bytes)) {
        if (self->ready.ends.count > 0) {
            wait_for_change(self);
            continue;
        }
        self->ready = self->filling;
        self->filling = (bulk_batch){0};
        if (self->thread_count <= self->under_way && self->thread_count < self->pace.most_parallel)
            ASSERT(pthread_create(&self->threads[self->thread_count++], NULL, work, self) == 0);
        pthread_cond_broadcast(&self->changed);
    }
}

static status unlock_with_result(bulk_sender *self, error *err)
{
    status result = self->failure;

    if (result != STATUS_OK)
        *err = self->cause;
    pthread_mutex_unlock(&self->lock);
    return result;
}

status bulk_put(bulk_sender *self, slice id, int64_t version, slice document, error *err)
{
    pthread_mutex_lock(&self->lock);
    make_room(self, ACTION_BYTES + id.length + document.length);
    if (self->failure == STATUS_OK) {
        bulk_batch_add(&self->filling, id, version, document);
        self->counts.bytes += document.length;
    }
    return unlock_with_result(self, err);
}

status bulk_finish(bulk_counts *out, bulk_sender *self, error *err)
{
    pthread_mutex_lock(&self->lock);
    make_room(self, SIZE_MAX);
    while (goes_on(self) && (self->ready.ends.count > 0 || self->under_way > 0))
        wait_for_change(self);
    if (out != NULL)
        *out = self->counts;

    status result = unlock_with_result(self, err);

    bulk_abandon(self);
    return result;
}

void bulk_abandon(bulk_sender *self)
{
    if (self == NULL)
        return;
    pthread_mutex_lock(&self->lock);
    stop(self, STATUS_OK, NULL);
    pthread_mutex_unlock(&self->lock);
    for (size_t i = 0; i < self->thread_count; i++)
        pthread_join(self->threads[i], NULL);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    bulk_batch_free(&self->filling);
    bulk_batch_free(&self->ready);
    cluster_release(self->destination);
    free(self->path);
    free(self);
}
