#include "jobs/publisher.h"

#include "base/clock.h"
#include "jobs/publisher_round.h"

#include <stdio.h>

enum { PRICE_CACHE_BYTES = 64 * MIB };

publisher *publisher_new(const publisher_options *options)
{
    publisher *self = NEW(publisher);

    self->options = *options;
    self->known.target = options->target;
    self->prices = price_cache_new(PRICE_CACHE_BYTES);
    return self;
}

void publisher_free(publisher *self)
{
    if (self == NULL)
        return;
    rewrite_job_close(&self->job);
    held_index_close(&self->known);
    price_cache_free(self->prices);
    cluster_release(self->destination);
    free(self);
}

static bool is_settled(const publisher *self, int64_t started_at)
{
    const published_state *state = &self->known.state;

    return self->destination == NULL || (state->is_exact && state->holds_until > started_at);
}

static status open_live(publisher *self, error *err)
{
    view *before = self->live;
    cluster *known = self->destination;
    status result = cluster_open_configured(&self->destination, self->known.target, err);

    self->live = NULL;
    if (result == STATUS_OK)
        result = self->options.open_live(&self->live, self->options.context, err);
    view_release(before);
    cluster_release(known);
    if (result == STATUS_OK && atomic_load(self->options.cancelled))
        return error_set(err, STATUS_LATE, "publishing was stopped");
    return result;
}

static status take_rounds(publisher *self, error *err)
{
    const int64_t started_at = clock_now();
    status result;

    do {
        if ((result = open_live(self, err)) == STATUS_OK && self->destination != NULL)
            result = publisher_take_round(self, err);
    } while (result == STATUS_OK && !is_settled(self, started_at));
    return result;
}

static void record_outcome(publisher *self, status outcome, const error *failure)
{
    published_state *state = &self->known.state;

    if (outcome != STATUS_OK && atomic_load(self->options.cancelled))
        return;
    state->outcome = outcome;
    if (outcome == STATUS_OK) {
        state->behind_since = 0;
        return;
    }
    state->failed_at = clock_now_in_microseconds();
    (void)snprintf(state->failure, sizeof state->failure, "%s", failure->message);
}

status publisher_catch_up(publish_report *out, publisher *self, publish_wishes wishes, error *err)
{
    folder_lock lock;
    error unsaved;
    status result = publishing_lock(&lock, self->known.target, LOCK_EXCLUSIVE_IF_FREE, err);

    *out = (publish_report){.was_busy = result == STATUS_CONFLICT, .updated = INDEX_WRITES_NONE};
    if (result != STATUS_OK)
        return out->was_busy ? STATUS_OK : result;
    self->wishes = wishes;
    self->report = out;
    held_index_load(&self->known);
    result = take_rounds(self, err);
    record_outcome(self, result, err);

    status of_saving = publisher_announce(self, result == STATUS_OK ? err : &unsaved);
    int64_t holds_until = self->known.state.holds_until;

    if (result == STATUS_OK && self->destination != NULL)
        out->reached = (held_view){view_retain(self->live), MINIMUM(clock_now(), holds_until - 1),
                                   holds_until, clock_now_in_microseconds()};
    view_release(self->live);
    self->live = NULL;
    folder_lock_release(&lock);
    return result != STATUS_OK ? result : of_saving;
}
