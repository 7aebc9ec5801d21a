#include "sync/id_queue.h"

#include "base/clock.h"
#include "base/url.h"
#include "base/variables.h"
#include "sync/id_message.h"

#include <inttypes.h>

enum { POLL_MS = 100 };

typedef struct follower {
    const id_queue_kind *kind;
    id_queue *queue;
    row_store *store;
    int64_t waiting;
    int64_t counted_at;
    int64_t emptied_at; /* messages carry no time, so the lag counts from here */
} follower;

/* A message has no place of its own, and the same one twice is one letter. */
static char *place_of(slice message)
{
    return string_format("message %016" PRIx64, slice_hash(message));
}

void id_queue_add(id_queue *self, slice message)
{
    error fault;

    self->message_count++;
    if (id_message_read(&self->ids, message, &fault) == STATUS_OK)
        return;

    char *place = place_of(message);

    live_run_set_aside(self->run, slice_of(place), message, fault.message);
    free(place);
}

static status refresh(follower *self, error *err)
{
    id_queue *queue = self->queue;
    size_t count = string_table_count(&queue->ids);
    slice *ids = NEW_ARRAY(slice, count + 1);
    json_object *position = json_new_slice(buffer_slice(&queue->identity));

    for (size_t i = 0; i < count; i++)
        ids[i] = string_table_get(&queue->ids, i);

    status result =
        row_store_refresh_announced(self->store, (slice_list){ids, count}, position, err);

    json_object_put(position);
    free(ids);
    string_table_clear(&queue->ids);
    return result;
}

/* Also after a failure, which may be how the loss was learnt of. */
static status make_up_for_losses(follower *self, status so_far, error *err)
{
    id_queue *queue = self->queue;
    json_object *stored = row_store_position(self->store);
    bool is_same = slice_equals(json_slice(stored), buffer_slice(&queue->identity));
    error unused;

    if (!queue->has_lost_messages && (is_same || so_far != STATUS_OK))
        return so_far;
    if (stored != NULL)
        row_store_load_again(self->store);
    queue->has_lost_messages = false;

    status result = refresh(self, so_far == STATUS_OK ? err : &unused);

    return so_far == STATUS_OK ? result : so_far;
}

static bool is_full(const id_queue *queue)
{
    return MAXIMUM(queue->message_count, string_table_count(&queue->ids)) >=
           live_run_batch_size(queue->run);
}

static status gather(follower *self, error *err)
{
    id_queue *queue = self->queue;
    size_t size = live_run_batch_size(queue->run);
    status result = self->kind->take(queue, size, POLL_MS, err);
    int64_t due =
        clock_microseconds() + live_run_batch_wait(queue->run) * MICROSECONDS_PER_MILLISECOND;

    while (result == STATUS_OK && queue->message_count > 0 && !is_full(queue) &&
           !live_run_is_stopping(queue->run)) {
        int64_t left = (due - clock_microseconds()) / MICROSECONDS_PER_MILLISECOND;

        /* A sleep, since Redis ends its own waits only ten times a second. */
        live_run_sleep(queue->run, MINIMUM(left, POLL_MS));
        result = self->kind->take(queue, size - queue->message_count, 0, err);
        if (left <= POLL_MS)
            break;
    }
    return result;
}

static status report(follower *self, bool is_behind, error *err)
{
    int64_t now = clock_microseconds();
    status result = STATUS_OK;

    if (is_behind || self->waiting > 0 || now - self->counted_at >= MICROSECONDS_PER_SECOND) {
        self->counted_at = now;
        result = self->kind->count_waiting(&self->waiting, self->queue, err);
    }
    if (!is_behind)
        self->emptied_at = now;
    if (result == STATUS_OK)
        live_run_report(self->queue->run,
                        is_behind + (now - self->emptied_at) / MICROSECONDS_PER_MILLISECOND,
                        self->waiting);
    return result;
}

static status take_turn(follower *self, error *err)
{
    id_queue *queue = self->queue;
    status result = row_store_tend(self->store, err);

    if (result != STATUS_OK)
        return result;
    if ((result = gather(self, err)) != STATUS_OK)
        return make_up_for_losses(self, result, err);

    bool is_behind = is_full(queue) || self->waiting > (int64_t)queue->message_count;

    if (queue->message_count > 0 && (result = refresh(self, err)) == STATUS_OK)
        result = self->kind->acknowledge(queue, err);
    queue->message_count = 0;
    return result == STATUS_OK ? report(self, is_behind, err) : result;
}

status id_queue_follow(live_run *run, const id_queue_kind *kind, error *err)
{
    follower self = {.kind = kind, .emptied_at = clock_microseconds()};
    status result = row_store_open(&self.store, run, err);

    if (result != STATUS_OK)
        return result;

    /* The queue is there before the first load starts, so that no change falls between them. */
    self.queue = memory_zeroed(1, kind->size);
    self.queue->run = run;
    result = make_up_for_losses(&self, kind->open(self.queue, err), err);
    while (result == STATUS_OK && !live_run_is_stopping(run))
        result = take_turn(&self, err);
    kind->close(self.queue);
    string_table_free(&self.queue->ids);
    buffer_free(&self.queue->identity);
    free(self.queue);
    row_store_close(self.store);
    return result;
}

status id_queue_replay(live_run *run, slice place, slice message, error *err)
{
    char *own_place = place_of(message);
    id_queue again = {.run = run};
    status result = STATUS_OK;

    /* Such a message's good ids were read when it came. */
    if (slice_is(place, own_place))
        id_queue_add(&again, message);
    else
        result = row_store_replay(run, place, message, err);
    string_table_free(&again.ids);
    free(own_place);
    return result;
}

status id_queue_check_url(slice url, const char *scheme, const char *tls_scheme, error *err)
{
    if (variables_occur(url))
        return STATUS_OK;

    char *text = string_format("%.*s", SLICE_ARGUMENTS(url));
    char *found = url_part(text, URL_SCHEME);
    bool is_valid = (slice_is(slice_of(found), scheme) || slice_is(slice_of(found), tls_scheme)) &&
                    !url_has_bare_password(text);

    free(found);
    free(text);
    if (is_valid)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "expected a URL such as %s://user:password@host, or %s:// for TLS, with any "
                     "@, / or # of the password percent-encoded",
                     scheme, tls_scheme);
}
