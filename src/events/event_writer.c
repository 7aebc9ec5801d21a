#include "events/event_writer.h"

#include "events/event_store.h"

#include <pthread.h>

typedef struct waiter {
    event_batch *batch;
    error *err;
    status outcome;
    bool is_done;
    struct waiter *next;
} waiter;

struct event_writer {
    const char *catalog_folder;
    database *store;      /* is the committing thread's */
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t committed;
    bool is_committing;
    waiter *first;
    waiter **end;
};

event_writer *event_writer_new(const char *catalog_folder)
{
    event_writer *self = NEW(event_writer);

    self->catalog_folder = catalog_folder;
    self->end = &self->first;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->committed, NULL);
    return self;
}

void event_writer_free(event_writer *self)
{
    database_close(self->store);
    pthread_cond_destroy(&self->committed);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

static status store_batch(database *store, event_batch *batch, error *err)
{
    int64_t so_far = 0;
    status result =
        batch->is_capped ? event_store_count_public(&so_far, store, batch->day, err) : STATUS_OK;

    batch->is_over_cap = batch->is_capped && so_far + (int64_t)batch->count > batch->most_in_day;
    if (result != STATUS_OK || batch->is_over_cap)
        return result;
    result = event_store_add(&batch->added, store, batch->items, batch->count, err);
    if (result == STATUS_OK && batch->is_capped && batch->added > 0)
        result = event_store_note_public(store, batch->day, so_far + (int64_t)batch->added, err);
    return result;
}

static status store_group(event_writer *self, const waiter *group, error *err)
{
    status result = self->store == NULL
                        ? event_store_open(&self->store, self->catalog_folder, CATALOG_CREATE, err)
                        : STATUS_OK;

    if (result != STATUS_OK || (result = database_begin(self->store, err)) != STATUS_OK)
        return result;
    for (; result == STATUS_OK && group != NULL; group = group->next)
        result = store_batch(self->store, group->batch, err);
    return database_end(self->store, result, err);
}

/* Holds the lock before and after, and not meanwhile. */
static void commit_all_waiting(event_writer *self)
{
    waiter *group = self->first;
    error err;

    self->first = NULL;
    self->end = &self->first;
    self->is_committing = true;
    pthread_mutex_unlock(&self->lock);

    status result = store_group(self, group, &err);

    pthread_mutex_lock(&self->lock);
    for (; group != NULL; group = group->next) {
        if (result != STATUS_OK)
            error_write(group->err, "%s", err.message);
        group->outcome = result;
        group->is_done = true;
    }
    self->is_committing = false;
    pthread_cond_broadcast(&self->committed);
}

status event_writer_commit(event_writer *self, event_batch *batch, error *err)
{
    waiter own = {batch, .err = err};

    pthread_mutex_lock(&self->lock);
    *self->end = &own;
    self->end = &own.next;
    while (!own.is_done) {
        if (self->is_committing)
            pthread_cond_wait(&self->committed, &self->lock);
        else
            commit_all_waiting(self);
    }
    pthread_mutex_unlock(&self->lock);
    return own.outcome;
}
