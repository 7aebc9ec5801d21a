#include "jobs/publisher_round.h"

#include "base/clock.h"
#include "publishing/index_difference.h"
#include "publishing/index_repair.h"
#include "publishing/live_products.h"
#include "store/pause.h"

#include <stdio.h>

status publisher_announce(publisher *self, error *err)
{
    status result = held_index_save(&self->known, err);

    if (self->options.tell != NULL)
        self->options.tell(&self->known.state, self->options.context);
    return result;
}

static publication held_publication(const publisher *self)
{
    const held_index *known = &self->known;

    return (publication){known->held, known->layout, known->state.priced_at, self->prices};
}

static bool may_build(const publisher *self)
{
    return self->wishes.may_build || !cluster_settings_of(self->destination)->builds_manually;
}

static status build(publisher *self, error *err)
{
    held_index *known = &self->known;
    build_report built;
    const build_order order = {known->target,
                               self->destination,
                               self->live,
                               self->wishes.starts_afresh,
                               self->wishes.takes_over,
                               self->options.reporter,
                               self->options.cancelled};
    status result;

    if (!may_build(self))
        return error_set(err, STATUS_FORBIDDEN,
                         "it needs a new index, and `full_builds` is manual; run `aisle publish`");
    if ((result = publisher_announce(self, err)) != STATUS_OK ||
        (result = index_build_run(&built, &order, err)) != STATUS_OK)
        return result;
    json_object_put(self->report->built);
    self->report->built = build_report_json(&built);
    self->wishes = (publish_wishes){.may_build = self->wishes.may_build};
    held_index_forget(known);
    held_index_hold(known, built.published);
    view_release(built.published);
    layout_release(known->layout);
    known->layout = NULL;
    (void)snprintf(known->state.index, sizeof known->state.index, "%s", built.index);
    known->state.priced_at = built.priced_at;
    known->state.holds_until = 0; /* the next round finds it out */
    known->state.is_exact = true;
    known->state.written += (int64_t)built.sent.written;
    return rewrite_job_plan(&self->job, known->target, "", "", &(product_keys){0}, err);
}

/* What has changed besides the offers that the log names, or NULL. */
static const char *find_cause(const publisher *self, int64_t now)
{
    const view *held = self->known.held;
    const view *live = self->live;

    if (held == NULL)
        return "comparison";
    if (held->release.release != live->release.release)
        return "release";
    if (held->pricing_version != live->pricing_version)
        return "pricing";
    if (held->popularity_version != live->popularity_version ||
        (held->popularity == NULL) != (live->popularity == NULL))
        return "popularity";
    if (!live_products_are_known(held, live))
        return "writes";
    /* A job ends at its own time, so that boundaries in quick succession cannot starve it. */
    return now >= self->known.state.holds_until && !rewrite_job_is_pending(&self->job) ? "time"
                                                                                       : NULL;
}

/* The products that the log names become doubts, which are written before any job. */
static void move_to_live(publisher *self)
{
    held_index *known = &self->known;

    if (known->held != NULL && live_products_are_known(known->held, self->live)) {
        live_products_list(&known->doubts, &known->last_change, known->held, self->live);
    } else {
        known->last_change = NULL;
        self->has_gap = true;
    }
    held_index_hold(known, self->live);
}

static status start_job(publisher *self, const index_difference *found, product_keys *keys,
                        const char *cause, error *err)
{
    held_index *known = &self->known;

    /* With nothing to rewrite, the index has all that the log names too. */
    size_t doubts = keys->count > 0 ? SIZE_MAX : known->doubts.count;
    status result =
        rewrite_job_plan(&self->job, known->target, known->state.index, cause, keys, err);

    if (result != STATUS_OK) {
        held_index_forget(known);
        return result;
    }
    move_to_live(self);
    known->doubts.count = MINIMUM(known->doubts.count, doubts);
    self->is_job_partial = found->unlisted_count > 0;
    known->state.is_exact = !rewrite_job_is_pending(&self->job);
    known->state.priced_at = found->of.wanted->priced_at;
    known->state.holds_until = found->totals.holds_until;
    return STATUS_OK;
}

/* Prices and popularity are always rewritten in place, and a release only if it is much the same.
 */
static status plan(publisher *self, const char *cause, int64_t now, error *err)
{
    held_index *known = &self->known;
    const publication held = held_publication(self);
    const publication wanted = {self->live, known->layout, now, self->prices};
    const comparison of = {&self->index, known->state.is_exact ? &held : NULL, .wanted = &wanted};
    bool is_new_release = known->state.view.release != self->live->release.release;
    index_difference *found;
    product_keys keys = {0};

    if (known->unlike_release == self->live->release.release && !may_build(self))
        return build(self, err);

    status result = index_difference_find(&found, &of, err);

    if (result == STATUS_OK && (result = index_difference_list(&keys, found, err)) == STATUS_OK) {
        const repair_report size = {found->totals,
                                    .differing_products = index_difference_estimate(found)};
        bool builds = is_new_release && repair_is_large(&size);

        known->unlike_release = builds ? self->live->release.release : 0;
        result = builds ? build(self, err) : start_job(self, found, &keys, cause, err);
    }
    free(keys.items);
    free(found);
    return result;
}

static void count_writes(publisher *self, const index_writes *done)
{
    published_state *state = &self->known.state;

    index_writes_add(&self->report->updated, done);
    state->written += (int64_t)done->sent.written;
    state->holds_until = MINIMUM(state->holds_until, done->holds_until);
}

/* They are on record first, so that whoever comes next overwrites a request that is still out. */
static status write_doubts(publisher *self, error *err)
{
    held_index *known = &self->known;
    const publication held = held_publication(self);
    index_writes done = INDEX_WRITES_NONE;
    status result = held_index_save(known, err);

    if (result != STATUS_OK || known->doubts.count == 0)
        return result;
    result = index_write(&done, &self->index, &held, known->doubts.items, known->doubts.count, err);
    count_writes(self, &done);
    if (result == STATUS_OK && (result = index_refresh(&self->index, err)) == STATUS_OK)
        known->doubts.count = 0;
    return result;
}

static bool should_pause(void *context)
{
    const publisher *self = context;

    return self->options.has_news(self->known.held, self->options.context);
}

static status run_job(publisher *self, error *err)
{
    held_index *known = &self->known;
    const publication held = held_publication(self);
    index_writes done = INDEX_WRITES_NONE;
    index_link patient = self->index;
    const rewrite_turn turn = {&patient, &held,         should_pause, self, self->options.reporter,
                               &done,    &known->doubts};

    patient.is_hasty = false;

    status result = rewrite_job_run(&self->job, &turn, err);

    count_writes(self, &done);
    if (result != STATUS_OK || rewrite_job_is_pending(&self->job))
        return result;
    if ((result = index_refresh(&patient, err)) == STATUS_OK && !self->is_job_partial)
        known->state.is_exact = true;
    else
        held_index_forget(known);
    return result;
}

static status write_changes(publisher *self, error *err)
{
    published_state *state = &self->known.state;
    status result = write_doubts(self, err);

    if (result == STATUS_OK && rewrite_job_is_pending(&self->job)) {
        if (!self->has_gap)
            state->visible_position = state->view.position;
        state->outcome = STATUS_OK;
        if ((result = publisher_announce(self, err)) == STATUS_OK)
            result = run_job(self, err);
    }
    if (result == STATUS_OK && state->is_exact) {
        state->visible_position = state->view.position;
        self->has_gap = false;
    }
    return result;
}

static status find_index(publisher *self, error *err)
{
    held_index *known = &self->known;
    index_link alias = {self->destination, cluster_settings_of(self->destination)->alias,
                        .is_hasty = true, .cancelled = self->options.cancelled};

    if (!self->wishes.may_build && pause_check(known->target, err) != STATUS_OK)
        return STATUS_FORBIDDEN;

    status result = held_index_find(known, &alias, err);

    self->index = alias;
    self->index.name = known->state.index;
    if (self->wishes.verifies)
        held_index_forget(known);
    self->wishes.verifies = false;
    if (known->held == NULL)
        rewrite_job_drop(&self->job);
    return result == STATUS_CONFLICT && self->wishes.takes_over ? STATUS_OK : result;
}

status publisher_take_round(publisher *self, error *err)
{
    held_index *known = &self->known;
    const int64_t now = clock_now();

    if (!published_state_covers(&known->state, self->destination, self->live, now) &&
        known->state.behind_since == 0)
        known->state.behind_since = clock_now_in_microseconds();

    status result = find_index(self, err);

    if (result != STATUS_OK)
        return result;
    if (known->layout == NULL || self->wishes.starts_afresh ||
        !layout_fits(known->layout, &self->live->release, self->live->prices))
        return build(self, err);
    held_index_recall(known, self->live);

    const char *cause = find_cause(self, now);

    if (cause != NULL) {
        result = plan(self, cause, now, err);
    } else if (known->held != self->live) {
        move_to_live(self);
        if (now < known->state.holds_until)
            known->state.priced_at = now;
    }
    return result == STATUS_OK && known->layout != NULL ? write_changes(self, err) : result;
}
