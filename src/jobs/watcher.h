/* A thread that looks for work again and again, until its owner stops it. */
#ifndef AISLE_JOBS_WATCHER_H
#define AISLE_JOBS_WATCHER_H

#include "base/status.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct watcher {
    atomic_bool is_stopping; /* for long work to look at */
    void (*watch)(void *context);
    void *context;
    sem_t woken;
    pthread_t thread;
} watcher;

/* *out must not move, and has to be stopped unless this fails. `purpose` ends the sentence "cannot
 * start a thread". */
status watcher_start(watcher *out, void (*watch)(void *context), void *context, const char *purpose,
                     error *err);

/* For the thread itself: sleeps so long, or until it is woken. False once it is to stop. */
bool watcher_pause(watcher *self, int64_t milliseconds);

/* For the thread itself: it and those that it starts give way to requests. */
void watcher_lower_priority(void);

/* Ends its pause, or else its next. */
void watcher_wake(watcher *self);

/* Tells it to stop, and does not wait. */
void watcher_cancel(watcher *self);

void watcher_stop(watcher *self);

/* False if it is still running by then, and so nothing that it uses may be freed. */
bool watcher_stop_within(watcher *self, int64_t milliseconds);

#endif
