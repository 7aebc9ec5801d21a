#include "jobs/expiry_schedule.h"

#include "events/event_expiry.h"
#include "events/event_settings.h"
#include "store/config.h"

static void run_expiry(void *context)
{
    const expiry_schedule *self = context;
    int64_t deleted;
    error err;

    if (events_expire(&deleted, self->shared->data_folder, self->catalog_name,
                      &self->shared->is_stopping, &err) == STATUS_OK)
        return;
    error_prefix(&err, "%s: expired events are still stored: ", self->catalog_name);
    self->shared->log(err.message);
}

void expiry_schedule_tick(expiry_schedule *self, catalog *target, const schedule_context *shared)
{
    int64_t now = clock_now();
    int64_t revision = self->revision;
    error told_elsewhere;

    if (!expiry_schedule_is_idle(self) || shared->is_stopping)
        return;
    (void)config_section_revision(&revision, target, EVENTS_SECTION, &told_elsewhere);
    if (revision == self->revision && now < self->due_at)
        return;
    self->shared = shared;
    self->catalog_name = target->name;
    if ((self->thread = task_start(run_expiry, self)) != NULL) {
        self->revision = revision;
        self->due_at = now + SECONDS_PER_HOUR;
    }
}
