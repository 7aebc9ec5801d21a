#include "sync/catalog_writer.h"

#include "base/clock.h"
#include "base/commit_queue.h"
#include "release/first_release.h"
#include "search/reading.h"
#include "sync/change_group.h"
#include "sync/change_merger.h"

/* A commit takes no more batches once it has so many changes, as the first of them waits for all.
 */
enum { ENOUGH_CHANGES = 50000 };

struct catalog_writer {
    search_service *service;
    const char *data_folder;
    void (*warn)(const char *message);
    catalog *store;         /* only the thread that commits uses its database */
    bool has_record_failed; /* likewise */
    served_catalog *served; /* this and the next are NULL until there is a release */
    _Atomic(change_merger *) merger;

    commit_queue queue; /* whose lock guards the rest */
    int64_t commits;
    int64_t changes;
};

status catalog_writer_open(catalog_writer **out, search_service *service, const char *data_folder,
                           slice name, void (*warn)(const char *message), error *err)
{
    catalog *store;
    status result = catalog_open(&store, data_folder, name, CATALOG_CREATE, err);

    *out = NULL;
    if (result != STATUS_OK)
        return result;
    *out = NEW(catalog_writer);
    **out = (catalog_writer){service, data_folder, warn, .store = store};
    commit_queue_start(&(*out)->queue);
    return STATUS_OK;
}

void catalog_writer_close(catalog_writer *self)
{
    change_merger_stop(self->merger);
    catalog_close(self->store);
    commit_queue_free(&self->queue);
    free(self);
}

const char *catalog_writer_name(const catalog_writer *self)
{
    return self->store->name;
}

static change_batch *batch_of(const waiting_batch *waiting)
{
    return waiting->batch;
}

static currency first_currency(const change_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->changes[i].kind == CHANGE_PUT &&
            batch->changes[i].item->currency != CURRENCY_NONE)
            return batch->changes[i].item->currency;
    }
    return batch->unit;
}

static bool has_puts(const change_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->changes[i].kind == CHANGE_PUT)
            return true;
    }
    return false;
}

static status record_all(catalog_writer *self, const waiting_batch *group, error *err)
{
    status result = STATUS_OK;

    for (; result == STATUS_OK && group != NULL; group = group->next) {
        if (batch_of(group)->record != NULL)
            result = batch_of(group)->record(self->store->db, batch_of(group)->context, err);
    }
    self->has_record_failed = result != STATUS_OK;
    return result;
}

/* A catalog that has no release has nothing to change, but a checkpoint may still be due. */
static status commit_to_nothing(catalog_writer *self, const waiting_batch *alone, error *err)
{
    status result = database_begin(self->store->db, err);

    for (size_t i = 0; i < batch_of(alone)->count; i++) {
        change *asked = &batch_of(alone)->changes[i];

        asked->outcome = asked->kind == CHANGE_DELETE ? CHANGE_UNCHANGED : CHANGE_NOT_FOUND;
        if (asked->kind == CHANGE_DELETE && asked->version != VERSION_NONE) {
            asked->outcome = CHANGE_REFUSED;
            asked->refusal = "the catalog cannot keep a version until it has a currency; set "
                             "catalog.currency with `aisle apply`";
        }
    }
    return result == STATUS_OK ? database_end(self->store->db, record_all(self, alone, err), err)
                               : result;
}

/* STATUS_OK with no merger: the catalog has no release, and the batch gives no cause for one. */
static status start_serving(catalog_writer *self, const change_batch *batch, error *err)
{
    change_merger *merger = NULL;
    int64_t release;
    status result = manifest_live_release(&release, self->store, err);

    if (result == STATUS_OK && release == 0 &&
        (result = first_release_make(self->store, first_currency(batch), err)) == STATUS_INVALID &&
        !has_puts(batch))
        return STATUS_OK;
    if (result == STATUS_OK &&
        (result = search_service_catalog(&self->served, self->service, slice_of(self->store->name),
                                         err)) == STATUS_OK)
        result = change_merger_start(&merger, self->served, self->data_folder, self->warn, err);
    self->merger = merger;
    return result;
}

/* The transaction keeps every other process from committing, so the live view is the latest. */
static status write_group(catalog_writer *self, const waiting_batch *group, error *err)
{
    status result = served_catalog_refresh(self->served, clock_now(), err);
    view *before = served_catalog_live(self->served);
    change_group *changes = change_group_new(before);

    for (const waiting_batch *next = group; result == STATUS_OK && next != NULL; next = next->next)
        result = change_group_add(changes, next->batch, err);
    if (result == STATUS_OK &&
        (result = change_group_append(changes, self->store->db, err)) == STATUS_OK)
        result = record_all(self, group, err);
    change_group_free(changes);
    view_release(before);
    return result;
}

static status commit_group(catalog_writer *self, const waiting_batch *group, error *err)
{
    status result = self->merger == NULL ? start_serving(self, group->batch, err) : STATUS_OK;

    if (result != STATUS_OK)
        return result;
    if (self->merger == NULL)
        return commit_to_nothing(self, group, err);
    change_merger_wait(self->merger);
    if ((result = database_begin(self->store->db, err)) != STATUS_OK ||
        (result = database_end(self->store->db, write_group(self, group, err), err)) != STATUS_OK)
        return result;
    change_merger_note_commit(self->merger);
    if ((result = served_catalog_refresh(self->served, clock_now(), err)) != STATUS_OK)
        error_prefix(err, "the changes are stored, but cannot be served: ");
    return result;
}

/* Before the first release, one batch's failure is not to be the others'. */
static waiting_batch *last_of_group(const catalog_writer *self)
{
    waiting_batch *first = self->queue.first;
    waiting_batch *last = first;

    for (size_t count = batch_of(last)->count;
         self->merger != NULL && !first->goes_alone && last->next != NULL && count < ENOUGH_CHANGES;
         count += batch_of(last)->count)
        last = last->next;
    return last;
}

static void commit_next(void *context)
{
    catalog_writer *self = context;
    waiting_batch *group = commit_queue_take(&self->queue, last_of_group(self));
    error err = {0};

    self->has_record_failed = false;

    status result = commit_group(self, group, &err);

    commit_queue_return(&self->queue);
    self->commits += result == STATUS_OK;

    /* One source's refusal of its own batch is not to be the others'. */
    if (self->has_record_failed && group->next != NULL) {
        commit_queue_put_back(&self->queue, group);
        return;
    }
    for (const waiting_batch *next = group; result == STATUS_OK && next != NULL; next = next->next)
        self->changes += (int64_t)batch_of(next)->count;
    commit_queue_answer(&self->queue, group, result, &err);
}

status catalog_writer_commit(catalog_writer *self, change_batch *batch, error *err)
{
    return commit_queue_join(&self->queue, batch, commit_next, self, err);
}

json_object *catalog_writer_report(catalog_writer *self)
{
    json_object *report = json_object_new_object();
    change_merger *merger = self->merger;

    pthread_mutex_lock(&self->queue.lock);
    json_set_integer(report, "commits", self->commits);
    json_set_integer(report, "changes", self->changes);
    pthread_mutex_unlock(&self->queue.lock);
    if (merger != NULL)
        change_merger_report(report, merger);
    return report;
}
