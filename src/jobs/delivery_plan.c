#include "jobs/delivery_plan.h"

#include "base/clock.h"

#include <pthread.h>

/* Shares are collected together up to this many offers, at 40 bytes each. */
enum { MOST_OFFERS_AT_ONCE = 1000000 };

typedef struct planner {
    delivery *owner;
    price_scan scan;
    price_survey survey;
    delivery_state next;
    bool queues_all;
    bool has_changes;
} planner;

static status open_ledger(ledger *out, const char *path, const share_state *known, error *err)
{
    status result = ledger_open(out, path, err);

    if (result == STATUS_OK && (int64_t)out->queue_length != known->queue_length) {
        result = container_damaged(&out->file, err, "it is not the one that was written");
        ledger_close(out);
    }
    return result;
}

status delivery_open_ledger(ledger *out, const delivery *self, size_t share, error *err)
{
    const share_state *known = &self->state.shares[share];
    char *path = string_format("%s/%s", self->folder, known->ledger.text);
    status result = STATUS_OK;

    *out = (ledger){0};
    if (known->ledger.text[0] != '\0' && (result = open_ledger(out, path, known, err)) != STATUS_OK)
        error_append(err, "; `aisle jobs resend --channel %s` replaces it", self->target->channel);
    free(path);
    return result;
}

/* How much of the share's queue the target is known to have. */
static int64_t confirmed_of(const delivery *self, size_t share)
{
    for (size_t i = 0; i < self->running.tasks.count; i++) {
        if (self->running.tasks.items[i].number == (int64_t)share)
            return self->state.shares[share].first + self->running.tasks.items[i].done;
    }
    return self->state.shares[share].queue_length;
}

static bool is_stale(const planner *self, size_t share)
{
    const share_state *before = &self->owner->state.shares[share];

    return memcmp(&before->digest, &self->survey.digests[share], sizeof(share_digest)) != 0 ||
           (self->queues_all && before->ledger.text[0] != '\0');
}

static status write_share(planner *self, size_t share, priced_offers *current, error *err)
{
    share_state *next = &self->next.shares[share];
    ledger before;
    status result = delivery_open_ledger(&before, self->owner, share, err);

    if (result != STATUS_OK && !self->owner->state.wants_resend)
        return result;
    *next = (share_state){file_name_random(".ledger"), .digest = self->survey.digests[share]};

    const ledger_update update = {&before, (size_t)confirmed_of(self->owner, share), current,
                                  self->queues_all};
    char *path = string_format("%s/%s", self->owner->folder, next->ledger.text);
    size_t queue_length;

    result = ledger_write(&queue_length, path, &update, err);
    next->queue_length = (int64_t)queue_length;
    ledger_close(&before);
    free(path);
    return result;
}

/* Writes as many of the stale shares from *share on as fit in memory, and moves past them. */
static status write_shares(size_t *share, planner *self, error *err)
{
    priced_offers collected[LEDGER_SHARES] = {0};
    priced_offers *wanted[LEDGER_SHARES] = {0};

    for (size_t held = 0; *share < LEDGER_SHARES; ++*share) {
        size_t count = self->survey.counts[*share];

        if (!is_stale(self, *share))
            continue;
        if (held > 0 && held + count > MOST_OFFERS_AT_ONCE)
            break;
        held += count;
        wanted[*share] = &collected[*share];
        VECTOR_RESERVE(&collected[*share], count);
    }

    status result = price_scan_collect(wanted, &self->scan, err);

    for (size_t i = 0; i < LEDGER_SHARES; i++) {
        if (result == STATUS_OK && wanted[i] != NULL)
            result = write_share(self, i, wanted[i], err);
        free(collected[i].items);
    }
    return result;
}

/* A share that has not changed keeps its ledger, and its task goes on where the last one was. */
static status make_tasks(job *out, planner *self, error *err)
{
    size_t share = 0;

    while (share < LEDGER_SHARES && !is_stale(self, share))
        share++;
    self->has_changes = share < LEDGER_SHARES;
    if (!self->has_changes)
        return STATUS_OK;
    for (size_t i = 0; i < LEDGER_SHARES; i++)
        self->next.shares[i].first = confirmed_of(self->owner, i);

    status result = files_make_folder(self->owner->folder, err);

    while (result == STATUS_OK && share < LEDGER_SHARES)
        result = write_shares(&share, self, err);
    for (size_t i = 0; i < LEDGER_SHARES; i++) {
        int64_t total = self->next.shares[i].queue_length - self->next.shares[i].first;

        if (total > 0)
            VECTOR_PUSH(&out->tasks, (job_task){.number = (int64_t)i, .total = total});
    }
    return result == STATUS_OK ? files_sync(self->owner->folder, err) : result;
}

static status commit(planner *self, job *fresh, const char *cause, error *err)
{
    delivery *owner = self->owner;
    delivery_state *next = &self->next;
    job_plan plan = {.restarts_served = next->restarts_asked, .detail = json_object_new_object()};

    if (self->has_changes) {
        /* By the clock, so that it also rises past what a lost or restored folder once sent. */
        next->sequence = MAXIMUM(next->sequence + 1, clock_now_in_microseconds());
        plan.next = fresh;
    }
    plan.checkpoint = delivery_state_checkpoint(next);
    json_set_string(plan.detail, "channel", owner->target->channel);
    json_set_string(plan.detail, "target", owner->target->label);
    json_set_string(plan.detail, "cause", cause);
    json_set_integer(plan.detail, "release", next->basis.release);
    json_set_integer(plan.detail, "pricing_version", next->basis.pricing_version);
    json_set_integer(plan.detail, "sequence", next->sequence);

    status result = job_commit_plan(owner->jobs, delivery_subject(owner->target), &plan, err);

    json_object_put(plan.checkpoint);
    json_object_put(plan.detail);
    return result;
}

/* Those of the plan before, and those of a plan that never committed. */
static void remove_unused_ledgers(const delivery *self)
{
    string_table names = {0};
    error ignored;

    for (size_t i = 0; i < LEDGER_SHARES; i++)
        string_table_add(&names, slice_of(self->state.shares[i].ledger.text));

    size_t used = string_table_count(&names);

    files_list(&names, self->folder, &ignored);
    for (size_t i = used; i < string_table_count(&names); i++) {
        char *path =
            string_format("%s/%.*s", self->folder, SLICE_ARGUMENTS(string_table_get(&names, i)));

        files_remove(path);
        free(path);
    }
    string_table_free(&names);
}

static status survey(planner *self, arena *pool, error *err)
{
    const delivery *owner = self->owner;
    engine *offers = owner->live->engine;
    const channel *sold_on;
    status result = rule_book_find_channel(&sold_on, owner->live->prices,
                                           slice_of(owner->target->channel), false, err);

    if (result != STATUS_OK)
        return result;
    self->scan = (price_scan){offers->functions->batches(offers, pool),
                              {owner->live->prices, sold_on, clock_now()},
                              owner->cancelled};
    self->queues_all = owner->state.wants_resend || owner->state.address != owner->address ||
                       owner->state.currency != sold_on->currency ||
                       owner->state.decimals != sold_on->decimals;
    result = price_scan_survey(&self->survey, &self->scan, err);
    self->next.priced_at = self->scan.target.at;
    self->next.holds_until = self->survey.holds_until;
    self->next.address = owner->address;
    self->next.currency = sold_on->currency;
    self->next.decimals = sold_on->decimals;
    self->next.too_large = self->survey.too_large;
    self->next.prices = 0;
    for (size_t i = 0; i < LEDGER_SHARES; i++)
        self->next.prices += (int64_t)self->survey.counts[i];
    return result;
}

status delivery_plan(delivery *self, error *err)
{
    /* Plans take turns, so that memory does not grow with the number of targets. A plan never
     * touches its target, so a dead one holds up no other. */
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    view_name live = view_name_of(self->live);
    const char *cause = delivery_state_cause(&self->state, live, clock_now());

    if (self->state.address != self->address)
        cause = "new target";
    if (cause == NULL)
        return STATUS_OK;

    planner plan = {.owner = self, .next = self->state};
    job fresh = {0};
    arena pool = {0};
    status result;

    plan.next.basis = live;
    remove_unused_ledgers(self);
    pthread_mutex_lock(&turn);
    if ((result = survey(&plan, &pool, err)) == STATUS_OK)
        result = make_tasks(&fresh, &plan, err);
    pthread_mutex_unlock(&turn);
    if (result == STATUS_OK && (result = commit(&plan, &fresh, cause, err)) == STATUS_OK) {
        self->state = plan.next;
        remove_unused_ledgers(self);
    }
    if (result == STATUS_OK && plan.has_changes) {
        free(self->running.tasks.items);
        self->running = fresh;
    } else {
        free(fresh.tasks.items);
    }
    arena_free(&pool);
    return result;
}
