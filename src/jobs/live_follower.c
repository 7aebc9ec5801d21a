#include "jobs/live_follower.h"

#include "base/clock.h"
#include "jobs/task.h"
#include "release/live_state.h"
#include "sync/live_retire.h"

#include <stdio.h>

enum {
    FIRST_BACK_OFF = MICROSECONDS_PER_SECOND / 4,
    LONGEST_BACK_OFF = 15 * MICROSECONDS_PER_SECOND,
    PROVEN_AFTER_MS = 1000, /* one that answers and then fails at once has not recovered */
    RETIREMENT_PATIENCE = 7 * SECONDS_PER_DAY,
};

struct live_follower {
    const follower_home *home;
    char *source;
    folder_lock lock;
    uint64_t duty_hash; /* of what the attempts are at */
    int64_t back_off;
    int64_t retry_at;
    uint64_t told; /* a hash of the failure that was last logged, or zero */
    live_state state;
    bool is_state_saved;

    /* While there is an attempt, it owns `outcome` and `failure`. */
    task *attempt;
    live_options options;
    live_signals signals;
    status outcome;
    error failure;
};

live_follower *live_follower_new(const follower_home *home, const char *source)
{
    live_follower *self = NEW(live_follower);

    self->home = home;
    self->source = memory_copy_string(source);
    self->options = (live_options){{home->data_folder, home->target->name},
                                   self->source,
                                   home->writers,
                                   .signals = &self->signals};
    return self;
}

void live_follower_free(live_follower *self)
{
    ASSERT(self->attempt == NULL);
    folder_lock_release(&self->lock);
    free(self->source);
    free(self);
}

static status follow(const live_options *options, error *err)
{
    live_run *run;
    status result = live_run_open(&run, options, err);

    if (result != STATUS_OK)
        return result;
    if ((result = live_run_connector(run)->follow(run, err)) == STATUS_OK)
        result = error_set(err, STATUS_SYSTEM, "the connection ended");
    live_run_hide_secrets(run, err);
    live_run_close(run);
    return result;
}

static void run_attempt(void *context)
{
    live_follower *self = context;

    self->outcome = self->options.is_retiring ? live_retire(&self->options, &self->failure)
                                              : follow(&self->options, &self->failure);
}

static void tell(const live_follower *self, const char *what, const char *cause)
{
    char *line = string_format("%s/%s: %s%s", self->home->target->name, self->source, what, cause);

    self->home->log(line);
    free(line);
}

/* A failure is told when it starts, not at every try. */
static void note_failure(live_follower *self, const error *err)
{
    uint64_t trouble = slice_hash(slice_of(err->message));

    if (trouble != self->told)
        tell(self, self->options.is_retiring ? "cannot release its upstream yet: " : "",
             err->message);
    self->told = trouble;
    self->back_off = MINIMUM(MAXIMUM(2 * self->back_off, FIRST_BACK_OFF), LONGEST_BACK_OFF);
    self->retry_at = clock_microseconds() + self->back_off;
    self->state.phase = LIVE_RETRYING;
    self->state.failures++;
    self->state.failed_at = clock_now();
    (void)snprintf(self->state.failure, sizeof self->state.failure, "%s", err->message);
    self->is_state_saved = false;
}

static void take_report(live_follower *self)
{
    live_state *state = &self->state;
    int64_t reported_at = atomic_exchange(&self->signals.reported_at, 0) / MICROSECONDS_PER_SECOND;
    int64_t changes = atomic_exchange(&self->signals.changes, 0);
    int64_t failures = atomic_exchange(&self->signals.failures, 0);
    int64_t lag = atomic_load(&self->signals.lag_milliseconds);
    int64_t waiting = atomic_load(&self->signals.waiting);

    state->changes += changes;
    state->failures += failures;
    self->is_state_saved &= changes == 0 && failures == 0;
    if (reported_at == 0)
        return;
    if (self->attempt != NULL && task_age_ms(self->attempt) >= PROVEN_AFTER_MS) {
        if (self->told != 0)
            tell(self, "following again", "");
        self->told = 0;
        self->back_off = 0;
    }
    self->is_state_saved &= state->phase == LIVE_FOLLOWING && state->reported_at == reported_at &&
                            state->lag_milliseconds == lag && state->waiting == waiting;
    state->phase = LIVE_FOLLOWING;
    state->reported_at = reported_at;
    state->lag_milliseconds = lag;
    state->waiting = waiting;
}

/* A new source of the same name must not wait for an upstream that may be gone for good. */
static void end_retirement(live_follower *self, follower_duty duty)
{
    bool gives_up = duty.settings.length > 0 || clock_now() > duty.retired_at + RETIREMENT_PATIENCE;

    if (self->outcome != STATUS_OK && gives_up) {
        tell(self, "its earlier upstream may still keep changes for it; remove them there: ",
             self->failure.message);
        self->outcome = live_retire_forget(self->home->target, self->source, &self->failure);
    }
    if (self->outcome != STATUS_OK)
        note_failure(self, &self->failure);
    else
        self->state = (live_state){0};
}

static void look_at_attempt(live_follower *self, follower_duty duty)
{
    bool has_ended = task_reap(&self->attempt);

    take_report(self);
    if (!has_ended || atomic_load(&self->signals.is_stopping))
        return;
    if (self->options.is_retiring)
        end_retirement(self, duty);
    else
        note_failure(self, &self->failure);
}

static status take_lock(live_follower *self, error *err)
{
    status result = live_state_lock(&self->lock, self->home->target, self->source, err);

    if (result == STATUS_OK) {
        live_state_read(&self->state, self->home->target, self->source);
        self->state.phase = LIVE_STOPPED;
        self->state.changes = 0;
        self->state.failures = 0;
    }
    return result;
}

static void start_attempt(live_follower *self, follower_duty duty)
{
    error err;
    status result = self->lock.held ? STATUS_OK : take_lock(self, &err);

    if (result != STATUS_OK) {
        if (result != STATUS_CONFLICT)
            note_failure(self, &err);
        return;
    }
    if (self->back_off == 0)
        self->state.phase = LIVE_STARTING;
    self->is_state_saved = false;
    self->options.is_retiring = duty.retired_at != 0;
    atomic_store(&self->signals.is_stopping, false);
    if ((self->attempt = task_start(run_attempt, self)) == NULL) {
        error_write(&err, "cannot start a thread");
        note_failure(self, &err);
    }
}

bool live_follower_tick(live_follower *self, follower_duty duty)
{
    bool has_duty = duty.settings.length > 0 || duty.retired_at != 0;
    uint64_t duty_hash = slice_hash(duty.settings) ^ (uint64_t)duty.retired_at;
    error ignored; /* the next tick tries again, and a full disk shows in the commits */

    if (duty_hash != self->duty_hash) {
        atomic_store(&self->signals.is_stopping, true);
        self->duty_hash = duty_hash;
        self->back_off = 0;
        self->retry_at = 0;
    }
    if (self->attempt != NULL)
        look_at_attempt(self, duty);
    else if (has_duty && clock_microseconds() >= self->retry_at)
        start_attempt(self, duty);
    if (self->lock.held && !self->is_state_saved && !self->options.is_retiring)
        self->is_state_saved =
            live_state_write(self->home->target, self->source, &self->state, &ignored) == STATUS_OK;
    return has_duty || self->attempt != NULL;
}
