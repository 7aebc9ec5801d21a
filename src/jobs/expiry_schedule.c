#include "jobs/expiry_schedule.h"

#include "events/event_expiry.h"
#include "events/event_settings.h"
#include "store/config.h"

static void run_expiry(void *context)
{
    const planned_work *self = context;
    int64_t deleted;
    error err;

    if (events_expire(&deleted, self->shared->data_folder, self->catalog_name,
                      self->shared->is_stopping, &err) == STATUS_OK)
        return;
    error_prefix(&err, "%s: expired events are still stored: ", self->catalog_name);
    self->shared->log(err.message);
}

static status read_mark(int64_t *out, catalog *target, error *err)
{
    return config_section_revision(out, target, EVENTS_SECTION, err);
}

static status plan(planned_work *work, catalog *target, int64_t now, error *err)
{
    int64_t revision = 0;
    status result = read_mark(&revision, target, err);
    bool is_unchanged = revision == ((expiry_schedule *)work)->tried_revision;

    work->due_at = is_unchanged ? work->tried_at + SECONDS_PER_HOUR : now;
    return result;
}

void expiry_schedule_tick(expiry_schedule *self, catalog *target, const schedule_context *shared)
{
    static const work_kind kind = {EVENTS_SECTION, read_mark, plan, run_expiry};

    if (planned_work_tick(&self->work, &kind, target, shared))
        self->tried_revision = self->work.mark;
}
