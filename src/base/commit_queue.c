#include "base/commit_queue.h"

void commit_queue_start(commit_queue *self)
{
    *self = (commit_queue){.end = &self->first};
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->finished, NULL);
}

void commit_queue_free(commit_queue *self)
{
    pthread_cond_destroy(&self->finished);
    pthread_mutex_destroy(&self->lock);
}

status commit_queue_join(commit_queue *self, void *batch, void (*commit_next)(void *context),
                         void *context, error *err)
{
    waiting_batch own = {.batch = batch, .err = err};

    pthread_mutex_lock(&self->lock);
    *self->end = &own;
    self->end = &own.next;
    while (!own.is_done) {
        if (self->is_committing)
            pthread_cond_wait(&self->finished, &self->lock);
        else
            commit_next(context);
    }
    pthread_mutex_unlock(&self->lock);
    return own.result;
}

waiting_batch *commit_queue_take(commit_queue *self, waiting_batch *last)
{
    waiting_batch *group = self->first;

    self->first = NULL;
    if (last != NULL) {
        self->first = last->next;
        last->next = NULL;
    }
    if (self->first == NULL)
        self->end = &self->first;
    self->is_committing = true;
    pthread_mutex_unlock(&self->lock);
    return group;
}

void commit_queue_return(commit_queue *self)
{
    pthread_mutex_lock(&self->lock);
    self->is_committing = false;
}

void commit_queue_answer(commit_queue *self, waiting_batch *group, status result, const error *err)
{
    for (; group != NULL; group = group->next) {
        group->result = result;
        group->is_done = true;
        if (result != STATUS_OK)
            *group->err = *err;
    }
    pthread_cond_broadcast(&self->finished);
}

void commit_queue_put_back(commit_queue *self, waiting_batch *group)
{
    waiting_batch *last = group;

    for (; last->next != NULL; last = last->next)
        last->goes_alone = true;
    last->goes_alone = true;
    last->next = self->first;
    if (self->first == NULL)
        self->end = &last->next;
    self->first = group;
    pthread_cond_broadcast(&self->finished);
}
