#include "jobs/delivery_round.h"

#include "base/clock.h"
#include "base/json_writer.h"
#include "base/variables.h"
#include "jobs/delivery_plan.h"
#include "jobs/sink.h"

#include <inttypes.h>

/* Long ids end a batch early. */
enum { MOST_BATCH_BYTES = 8 * MIB };

#define ITEM_START "{\"source\":"

typedef struct sender {
    delivery_round *round;
    delivery work;
    sink_options options;
    sink *receiver;
    ledger ledgers[LEDGER_SHARES]; /* each is open while its task is at work */
    int64_t may_pause_at;
    arena pool;
} sender;

/* `ending` has the members that all of a job's prices share. */
static void write_price(buffer *out, const ledger_entry *entry, int decimals, slice ending)
{
    json_write_raw(out, SLICE(ITEM_START));
    json_write_string(out, entry->source);
    JSON_WRITE_KEY(out, "id");
    json_write_string(out, entry->id);
    JSON_WRITE_KEY(out, "price");
    amount_write_json(out, entry->prices.price, decimals);
    JSON_WRITE_KEY(out, "regular_price");
    amount_write_json(out, entry->prices.regular, decimals);
    JSON_WRITE_KEY(out, "withdrawn");
    buffer_append_string(out, entry->prices.price == AMOUNT_NONE ? "true" : "false");
    buffer_append(out, ending);
}

/* Names of catalogs and channels need no escaping. */
static parcel pack(buffer *out, const sender *self, size_t share, size_t first, arena *pool)
{
    const delivery_state *state = &self->work.state;
    const ledger *book = &self->ledgers[share];
    const char *channel_name = self->work.target->channel;
    size_t most = MINIMUM(self->options.config.batch_size, book->queue_length - first);
    slice *items = ARENA_ARRAY(pool, slice, most);
    slice *keys = ARENA_ARRAY(pool, slice, most);
    slice ending = slice_of(
        arena_printf(pool, ",\"currency\":\"%s\",\"channel\":\"%s\",\"sequence\":%" PRId64 "}",
                     currency_name(state->currency).letters, channel_name, state->sequence));
    size_t count = 0;

    buffer_append_string(out, "{\"type\":\"prices.changed\",\"timestamp\":\"");
    moment_write(out, moment_make(state->sequence / MICROSECONDS_PER_SECOND, MOMENT_INSTANT));
    buffer_printf(
        out, "\",\"data\":{\"catalog\":\"%s\",\"channel\":\"%s\",\"job\":%" PRId64 ",\"prices\":[",
        self->round->catalog_name, channel_name, self->work.running.id);

    size_t start = out->length;

    for (; count < most && out->length < MOST_BATCH_BYTES; count++) {
        ledger_entry entry = ledger_get(book, book->queue[first + count]);
        size_t before = out->length + (count > 0); /* after the comma */

        write_price(out, &entry, state->decimals, ending);
        items[count].length = out->length - before;
        keys[count] = entry.key;
    }
    buffer_append_string(out, "]}}");
    for (size_t i = 0; i < count; start += items[i++].length + 1)
        items[i].data = out->data + start;
    return (parcel){arena_printf(pool, "msg_%s_%" PRId64 "_%zu_%zu_%zu",
                                 self->work.target->key.text, state->sequence, share, first, count),
                    buffer_slice(out),
                    {items, count},
                    keys};
}

static status send_batch(int64_t *count, void *context, const job_task *next, size_t worker,
                         error *err)
{
    sender *self = context;
    size_t share = (size_t)next->number;
    ledger *book = &self->ledgers[share];
    status result =
        book->count > 0 ? STATUS_OK : delivery_open_ledger(book, &self->work, share, err);

    if (result != STATUS_OK)
        return result;

    buffer text = {0};
    arena pool = {0};
    parcel batch = pack(&text, self, share,
                        (size_t)(self->work.state.shares[share].first + next->done), &pool);

    *count = (int64_t)batch.items.count;
    result = self->receiver->send(self->receiver, &batch, worker, err);
    if (result != STATUS_OK || next->done + *count == next->total)
        ledger_close(book);
    buffer_free(&text);
    arena_free(&pool);
    return result;
}

static bool should_pause(void *context)
{
    const sender *self = context;

    return (atomic_load(&self->round->is_outdated) ||
            clock_now() >= self->work.state.holds_until) &&
           clock_microseconds() >= self->may_pause_at;
}

static status send_due(sender *self, error *err)
{
    static status (*const openers[])(sink **, const sink_options *, error *) = {
        [DELIVER_FILE] = file_sink_open,
        [DELIVER_WEBHOOK] = webhook_sink_open,
        [DELIVER_KAFKA] = kafka_sink_open,
    };
    job *running = &self->work.running;
    const job_work work = {send_batch, should_pause, &self->round->is_cancelled, self,
                           self->options.config.parallel};
    status result = STATUS_OK;

    if (running->id != 0)
        result = openers[self->options.config.kind](&self->receiver, &self->options, err);
    if (result == STATUS_OK && self->work.state.trouble.message[0] != '\0')
        result =
            job_subject_set_error(self->work.jobs, delivery_subject(self->work.target), NULL, err);
    if (result != STATUS_OK || running->id == 0)
        return result;
    for (size_t i = 0; self->round->skips_back_off && i < running->tasks.count; i++) {
        running->tasks.items[i].failures = 0;
        running->tasks.items[i].retry_at_ms = 0;
    }
    return job_run(&self->round->outcome, self->work.jobs, running, &work, err);
}

static status expand(sender *self, json_object *settings, error *err)
{
    delivery_config *config = &self->options.config;
    const char **texts[] = {&config->address, &config->topic, &config->secret, &config->ca_file};
    status result = STATUS_OK;

    *config = delivery_config_get(settings, 0);
    for (size_t i = 0; result == STATUS_OK && i < COUNT_OF(texts); i++)
        result = variables_expand(texts[i], *texts[i], &self->pool, err);
    if (result == STATUS_OK)
        self->work.address = ledger_hash(slice_of(config->topic), slice_of(config->address));
    return result;
}

static status plan_and_send(sender *self, json_object *settings, error *err)
{
    delivery *work = &self->work;
    int64_t started_at = clock_microseconds();
    status result;

    if ((result = expand(self, settings, err)) != STATUS_OK ||
        (result = delivery_state_read(&work->state, work->jobs, work->target, err)) != STATUS_OK ||
        (result = job_load_running(&work->running, work->jobs, delivery_subject(work->target),
                                   err)) != STATUS_OK ||
        (result = delivery_plan(work, err)) != STATUS_OK)
        return result;

    /* Sending gets as long as planning took, or a stream of changes would let nothing out. */
    self->may_pause_at = 2 * clock_microseconds() - started_at;
    self->round->holds_until = work->state.holds_until;
    return send_due(self, err);
}

void delivery_round_run(delivery_round *self)
{
    sender *run = NEW(sender);
    json_object *settings = NULL;
    error err;
    error ignored;

    run->round = self;
    run->options =
        (sink_options){.item_start = SLICE(ITEM_START), .cancelled = &self->is_cancelled};
    run->work.target = &self->target;
    run->work.live = self->live;
    run->work.cancelled = &self->is_cancelled;
    run->work.folder =
        arena_printf(&run->pool, "%s/%s", delivery_folder(self->catalog_folder, &run->pool),
                     self->target.key.text);
    self->outcome.resume_at_ms = INT64_MAX;
    self->holds_until = INT64_MAX;
    self->has_failed =
        job_store_open(&run->work.jobs, self->catalog_folder, CATALOG_CREATE, &err) != STATUS_OK ||
        json_parse(&settings, slice_of(self->target.settings), &err) != STATUS_OK ||
        plan_and_send(run, settings, &err) != STATUS_OK;
    if (self->has_failed && !atomic_load(&self->is_cancelled)) {
        self->outcome.failure = err;
        self->outcome.is_stuck = true;
        self->is_unrecorded = run->work.jobs == NULL ||
                              job_subject_set_error(run->work.jobs, delivery_subject(&self->target),
                                                    err.message, &ignored) != STATUS_OK;
    }
    if (run->receiver != NULL)
        run->receiver->close(run->receiver);
    for (size_t i = 0; i < LEDGER_SHARES; i++)
        ledger_close(&run->ledgers[i]);
    json_object_put(settings);
    database_close(run->work.jobs);
    free(run->work.running.tasks.items);
    arena_free(&run->pool);
    free(run);
}
