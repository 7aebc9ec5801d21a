#include "jobs/delivery_roster.h"

#include "base/clock.h"
#include "jobs/task.h"

#include <unistd.h>

/* Failing targets get only some of the places, so that they never keep a sound one waiting. */
enum { MOST_ROUNDS = 64, MOST_FAILING_ROUNDS = 32, NAP_MS = 5 };

typedef struct roster_slot {
    delivery_target target;
    arena strings;
    bool is_wanted;   /* by the configuration */
    bool is_stored;   /* it may have ledgers or a checkpoint */
    bool is_outdated; /* since its last round started */
    bool has_new_settings;
    bool is_stuck;
    int64_t failed_rounds; /* in a row */
    int64_t resume_at_ms;
    int64_t holds_until;

    task *thread;
    delivery_round *round;
    arena round_strings;
} roster_slot;

static roster_slot *slot_for(delivery_roster *self, file_name key)
{
    uint32_t number = string_table_add(&self->keys, slice_of(key.text));

    if (number == self->slots.count)
        VECTOR_PUSH(&self->slots, NEW(roster_slot));
    self->slots.items[number]->target.key = key;
    self->slots.items[number]->is_stored = true;
    return self->slots.items[number];
}

static void outdate(roster_slot *slot)
{
    slot->is_outdated = true;
    if (slot->round != NULL)
        atomic_store(&slot->round->is_outdated, true);
}

/* They may have been taken out of the configuration while nobody was delivering. */
static status find_stored(delivery_roster *self, error *err)
{
    string_table names = {0};
    json_object *rows;
    arena pool = {0};
    status result = job_subject_list(&rows, self->jobs, DELIVERY_KIND, false, err);
    file_name key;

    for (size_t i = 0; i < json_length(rows); i++)
        string_table_add(&names,
                         json_slice(json_member(json_object_array_get_idx(rows, i), "name")));
    if (result == STATUS_OK)
        result = files_list(&names, delivery_folder(self->owner->folder, &pool), err);
    for (size_t i = 0; i < string_table_count(&names); i++) {
        if (file_name_parse(&key, string_table_get(&names, i)))
            slot_for(self, key);
    }
    json_object_put(rows);
    string_table_free(&names);
    arena_free(&pool);
    return result;
}

status delivery_roster_follow(delivery_roster *self, const delivery_targets *targets, view *live,
                              error *err)
{
    status result = find_stored(self, err);

    if (result != STATUS_OK)
        return result;
    view_release(self->live);
    self->live = live != NULL ? view_retain(live) : NULL;
    for (size_t i = 0; i < self->slots.count; i++)
        self->slots.items[i]->is_wanted = false;
    for (size_t i = 0; i < targets->list.count; i++) {
        const delivery_target *target = &targets->list.items[i];
        roster_slot *slot = slot_for(self, target->key);

        if (!slice_is(slice_of(slot->target.settings), target->settings)) {
            arena_free(&slot->strings);
            slot->target = delivery_target_copy(target, &slot->strings);
            slot->has_new_settings = true;
        }
        slot->is_wanted = true;
        outdate(slot);
    }
    return STATUS_OK;
}

void delivery_roster_wake(delivery_roster *self, slice key)
{
    uint32_t number;

    if (string_table_find(&number, &self->keys, key))
        outdate(self->slots.items[number]);
}

static void run_round(void *context)
{
    delivery_round_run(context);
}

static void free_round(roster_slot *slot)
{
    view_release(slot->round->live);
    free(slot->round);
    slot->round = NULL;
    arena_free(&slot->round_strings);
}

static void start_round(delivery_roster *self, roster_slot *slot)
{
    slot->round = NEW(delivery_round);
    slot->round->catalog_name = self->owner->name;
    slot->round->catalog_folder = self->owner->folder;
    slot->round->target = delivery_target_copy(&slot->target, &slot->round_strings);
    slot->round->live = view_retain(self->live);
    slot->round->skips_back_off = slot->has_new_settings;
    if ((slot->thread = task_start(run_round, slot->round)) == NULL) {
        free_round(slot);
        return;
    }
    slot->is_outdated = false;
    slot->has_new_settings = false;
}

/* Trouble is logged when it starts and when it ends. */
static void end_round(delivery_roster *self, roster_slot *slot)
{
    const delivery_round *round = slot->round;
    bool is_done = !round->has_failed && round->outcome.resume_at_ms == INT64_MAX;
    bool is_stuck = round->outcome.is_stuck || (slot->is_stuck && !is_done);

    if (is_stuck != slot->is_stuck && self->log != NULL && !atomic_load(&round->is_cancelled)) {
        char *line = string_format("%s: the delivery of %s to %s %s%s", self->owner->name,
                                   round->target.channel, round->target.label,
                                   is_stuck ? "is failing: " : "has caught up",
                                   is_stuck ? round->outcome.failure.message : "");

        self->log(line);
        free(line);
    }
    if (round->is_unrecorded && self->gives_up)
        error_write(&self->unrecorded, "%s is behind on %s: %s", round->target.label,
                    round->target.channel, round->outcome.failure.message);
    slot->is_stuck = is_stuck;
    slot->failed_rounds = round->has_failed ? slot->failed_rounds + 1 : 0;
    slot->resume_at_ms =
        round->has_failed ? job_retry_time_ms(slot->failed_rounds) : round->outcome.resume_at_ms;
    slot->holds_until = round->has_failed ? INT64_MAX : round->holds_until;
    free_round(slot);
}

/* The checkpoint goes first, so that none is ever left without its ledgers. */
static status forget(delivery_roster *self, roster_slot *slot, error *err)
{
    status result = job_subject_remove(self->jobs, delivery_subject(&slot->target), err);
    arena pool = {0};

    if (result != STATUS_OK)
        return result;
    files_remove(arena_printf(&pool, "%s/%s", delivery_folder(self->owner->folder, &pool),
                              slot->target.key.text));
    arena_free(&pool);
    arena_free(&slot->strings);
    *slot = (roster_slot){0};
    return STATUS_OK;
}

status delivery_roster_tick(bool *is_busy, delivery_roster *self, error *err)
{
    const int64_t now = clock_now();
    const int64_t now_ms = job_clock_ms();
    const size_t first = self->next_turn;
    size_t rounds[2] = {0}; /* all of them, and the failing */
    status result = STATUS_OK;

    for (size_t i = 0; i < self->slots.count; i++) {
        roster_slot *slot = self->slots.items[i];

        if (slot->round != NULL && !slot->is_wanted)
            atomic_store(&slot->round->is_cancelled, true);
        if (slot->round != NULL && task_reap(&slot->thread))
            end_round(self, slot);
        if (slot->round == NULL && !slot->is_wanted && slot->is_stored && result == STATUS_OK)
            result = forget(self, slot, err);
        rounds[0] += slot->round != NULL;
        rounds[1] += slot->round != NULL && slot->is_stuck;
    }
    *is_busy = rounds[0] > 0;
    for (size_t i = 0; i < self->slots.count; i++) {
        size_t number = (first + i) % self->slots.count;
        roster_slot *slot = self->slots.items[number];
        bool is_due = slot->is_outdated || slot->holds_until <= now || slot->resume_at_ms <= now_ms;

        if (slot->round != NULL || !slot->is_wanted || (slot->is_stuck && self->gives_up))
            continue;
        *is_busy |= is_due || slot->resume_at_ms != INT64_MAX;
        if (!is_due || rounds[0] >= MOST_ROUNDS ||
            (slot->is_stuck && rounds[1] >= MOST_FAILING_ROUNDS))
            continue;
        start_round(self, slot);
        rounds[0]++;
        rounds[1] += slot->is_stuck;
        self->next_turn = number + 1;
    }
    return result;
}

void delivery_roster_cancel(delivery_roster *self)
{
    for (size_t i = 0; i < self->slots.count; i++) {
        if (self->slots.items[i]->round != NULL)
            atomic_store(&self->slots.items[i]->round->is_cancelled, true);
    }
}

void delivery_roster_close(delivery_roster *self)
{
    delivery_roster_cancel(self);
    for (size_t i = 0; i < self->slots.count; i++) {
        roster_slot *slot = self->slots.items[i];

        while (!task_reap(&slot->thread))
            usleep(NAP_MS * 1000);
        if (slot->round != NULL)
            free_round(slot);
        arena_free(&slot->strings);
        free(slot);
    }
    free(self->slots.items);
    string_table_free(&self->keys);
    view_release(self->live);
}
