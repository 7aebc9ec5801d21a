#include "jobs/watcher.h"

#include "base/clock.h"

#include <sys/resource.h>
#include <unistd.h>

enum { BACKGROUND_NICENESS = 10, NAP_MICROSECONDS = 2000 };

static void *run(void *argument)
{
    const watcher *self = argument;

    self->watch(self->context);
    return NULL;
}

status watcher_start(watcher *out, void (*watch)(void *context), void *context, const char *purpose,
                     error *err)
{
    *out = (watcher){.watch = watch, .context = context};
    sem_init(&out->woken, 0, 0);
    if (pthread_create(&out->thread, NULL, run, out) == 0)
        return STATUS_OK;
    sem_destroy(&out->woken);
    return error_set(err, STATUS_SYSTEM, "cannot start a thread %s", purpose);
}

bool watcher_pause(watcher *self, int64_t milliseconds)
{
    const struct timespec limit =
        clock_timespec(clock_microseconds() + milliseconds * MICROSECONDS_PER_MILLISECOND);

    if (!self->is_stopping)
        sem_clockwait(&self->woken, CLOCK_MONOTONIC, &limit);
    while (sem_trywait(&self->woken) == 0)
        continue;
    return !self->is_stopping;
}

void watcher_lower_priority(void)
{
    /* On Linux a priority belongs to one thread. */
    setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + BACKGROUND_NICENESS);
}

void watcher_wake(watcher *self)
{
    sem_post(&self->woken);
}

void watcher_cancel(watcher *self)
{
    self->is_stopping = true;
    watcher_wake(self);
}

void watcher_stop(watcher *self)
{
    watcher_cancel(self);
    pthread_join(self->thread, NULL);
    sem_destroy(&self->woken);
}

bool watcher_stop_within(watcher *self, int64_t milliseconds)
{
    int64_t deadline = clock_milliseconds() + milliseconds;

    watcher_cancel(self);

    /* ThreadSanitizer does not know the join that takes a steady clock. */
    while (pthread_tryjoin_np(self->thread, NULL) != 0) {
        if (clock_milliseconds() > deadline)
            return false;
        usleep(NAP_MICROSECONDS);
    }
    sem_destroy(&self->woken);
    return true;
}
