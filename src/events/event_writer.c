#include "events/event_writer.h"

#include "base/commit_queue.h"
#include "events/event_store.h"

struct event_writer {
    const char *catalog_folder;
    database *store; /* is the committing thread's */
    commit_queue queue;
};

event_writer *event_writer_new(const char *catalog_folder)
{
    event_writer *self = NEW(event_writer);

    self->catalog_folder = catalog_folder;
    commit_queue_start(&self->queue);
    return self;
}

void event_writer_free(event_writer *self)
{
    database_close(self->store);
    commit_queue_free(&self->queue);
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

static status store_group(event_writer *self, const waiting_batch *group, error *err)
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

static void commit_all_waiting(void *context)
{
    event_writer *self = context;
    error err = {0};
    waiting_batch *group = commit_queue_take(&self->queue, NULL);
    status result = store_group(self, group, &err);

    commit_queue_return(&self->queue);
    commit_queue_answer(&self->queue, group, result, &err);
}

status event_writer_commit(event_writer *self, event_batch *batch, error *err)
{
    return commit_queue_join(&self->queue, batch, commit_all_waiting, self, err);
}
