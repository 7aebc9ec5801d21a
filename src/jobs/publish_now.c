#include "jobs/publish_now.h"

#include "base/clock.h"
#include "publishing/control_publish.h"

#include <unistd.h>

/* A job looks for live changes this often, since a server's writers may be waiting for them. */
enum { WATCH_MS = 10, TURN_MS = 500, CONTROL_RETRIES = 4 };

typedef struct errand {
    catalog *target;
    cluster *destination;
    view *live; /* the latest that was opened */
    _Atomic int64_t turn_ends;
    atomic_bool never;
} errand;

static status open_live(view **out, void *context, error *err)
{
    errand *self = context;
    status result = view_open(out, self->target, VIEW_LIVE, self->live, err);

    if (result == STATUS_OK) {
        view_release(self->live);
        self->live = view_retain(*out);
    }
    self->turn_ends = clock_microseconds() + TURN_MS * MICROSECONDS_PER_MILLISECOND;
    return result;
}

static bool has_news(const view *held, void *context)
{
    (void)held;
    return clock_microseconds() >= ((errand *)context)->turn_ends;
}

/* Whether the process that has the lock has got there, or has failed since `started_at`. */
static status watch(bool *is_done, const errand *self, int64_t started_at, error *err)
{
    published_state state;

    usleep(WATCH_MS * MICROSECONDS_PER_MILLISECOND);
    published_state_load(&state, NULL, self->target);
    *is_done = published_state_covers(&state, self->destination, self->live,
                                      started_at / MICROSECONDS_PER_SECOND);
    if (!*is_done && state.outcome == STATUS_UNAVAILABLE && state.failed_at > started_at)
        return error_set(err, STATUS_UNAVAILABLE, "%s", state.failure);
    return STATUS_OK;
}

static status run(publish_report *out, errand *self, publish_wishes wishes,
                  const progress *reporter, error *err)
{
    const int64_t started_at = clock_now_in_microseconds();
    const publisher_options options = {self->target, open_live,    has_news, NULL,
                                       self,         &self->never, reporter};
    publisher *worker = publisher_new(&options);
    bool is_own_work = wishes.verifies || wishes.starts_afresh || wishes.may_build;
    status result = STATUS_OK;

    for (bool is_done = false; result == STATUS_OK && !is_done;) {
        result = publisher_catch_up(out, worker, wishes, err);
        is_done = !out->was_busy;
        if (is_done)
            break;
        progress_report(reporter, "Waiting for the cluster", 0, 0);
        result = watch(&is_done, self, started_at, err);
        is_done &= !is_own_work;
    }
    publisher_free(worker);
    return result;
}

/* Even if the offers are not there, a catalog that was just closed has to close on replicas too. */
static status tell_replicas(const errand *self, const char *data_folder, const publish_report *done,
                            status outcome, error *err)
{
    const held_view *held = done->reached.source != NULL ? &done->reached : NULL;
    const control_order order = {
        data_folder, self->target,
        .index = {self->destination, .retries = outcome == STATUS_OK ? CONTROL_RETRIES : 0},
        .held = held, .has_new_offers = done->built != NULL || done->updated.sent.written > 0};
    error unsent;

    if (outcome != STATUS_OK) {
        (void)control_publish(&order, &unsent);
        return outcome;
    }

    status result = control_publish(&order, err);

    /* The process that did the work has yet to send its view. */
    return held == NULL && (result == STATUS_NOT_FOUND || result == STATUS_CONFLICT) ? STATUS_OK
                                                                                     : result;
}

static json_object *describe(const errand *self, const publish_report *done)
{
    if (done->built != NULL)
        return json_object_get(done->built);

    const generation_totals totals = generation_count(view_generation(self->live));
    const bulk_counts *sent = &done->updated.sent;
    json_object *report = json_object_new_object();
    published_state state;

    published_state_load(&state, NULL, self->target);
    json_set_string(report, "action", sent->written > 0 ? "updated" : "none");
    json_set_string(report, "index", state.index);
    json_set_integer(report, "release", self->live->release.release);
    json_set_integer(report, "products", (int64_t)totals.products);
    json_set_integer(report, "offers", (int64_t)totals.offers);
    json_set_integer(report, "written", (int64_t)sent->written);
    json_set_integer(report, "retried", (int64_t)sent->retried);
    return report;
}

static status open_released(errand *self, const catalog_address *address, error *err)
{
    int64_t release = 0;
    status result = catalog_open(&self->target, address->data_folder, slice_of(address->name),
                                 CATALOG_EXISTING, err);

    if (result == STATUS_OK)
        result = manifest_live_release(&release, self->target, err);
    return result == STATUS_OK && release == 0 ? catalog_empty(self->target, err) : result;
}

/* Most catalogs have no cluster, and for them no view is opened. Of one that cannot be read, the
 * command that came before has told. */
static status open_wanted(errand *self, const catalog_address *address, publish_wishes wishes,
                          error *err)
{
    status result = open_released(self, address, err);

    if (result != STATUS_OK)
        return wishes.may_build ? result : STATUS_OK;
    result = cluster_open_configured(&self->destination, self->target, err);
    return self->destination != NULL ? view_open(&self->live, self->target, VIEW_LIVE, NULL, err)
                                     : result;
}

status publish_now(json_object **out, const catalog_address *address, publish_wishes wishes,
                   const progress *reporter, error *err)
{
    errand self = {0};
    publish_report done = {0};
    status result = open_wanted(&self, address, wishes, err);

    *out = NULL;
    if (self.live != NULL) {
        result = run(&done, &self, wishes, reporter, err);
        result = tell_replicas(&self, address->data_folder, &done, result, err);
        *out = result == STATUS_OK ? describe(&self, &done) : NULL;
    }
    view_release(done.reached.source);
    json_object_put(done.built);
    view_release(self.live);
    cluster_release(self.destination);
    catalog_close(self.target);
    return result;
}
