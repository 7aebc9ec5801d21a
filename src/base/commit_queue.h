/* Lets threads share commits: whichever finds none under way commits what is waiting. */
#ifndef AISLE_BASE_COMMIT_QUEUE_H
#define AISLE_BASE_COMMIT_QUEUE_H

#include "base/status.h"

#include <pthread.h>
#include <stdbool.h>

typedef struct waiting_batch {
    void *batch;
    error *err;
    status result;
    bool is_done;
    bool goes_alone; /* since it was put back */
    struct waiting_batch *next;
} waiting_batch;

/* Does not move once it is started. */
typedef struct commit_queue {
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t finished;
    waiting_batch *first;
    waiting_batch **end;
    bool is_committing;
} commit_queue;

void commit_queue_start(commit_queue *self);
void commit_queue_free(commit_queue *self);

/* Returns once the batch has its result. `commit_next` is called with the lock and with a batch
 * waiting, and goes through the three steps below. */
status commit_queue_join(commit_queue *self, void *batch, void (*commit_next)(void *context),
                         void *context, error *err);

/* Takes the batches up to `last`, or all if that is NULL, and lets go of the lock. */
waiting_batch *commit_queue_take(commit_queue *self, waiting_batch *last);

/* Takes the lock again. */
void commit_queue_return(commit_queue *self);

/* One of these ends the commit. The second has each of the group tried again by itself. */
void commit_queue_answer(commit_queue *self, waiting_batch *group, status result, const error *err);
void commit_queue_put_back(commit_queue *self, waiting_batch *group);

#endif
