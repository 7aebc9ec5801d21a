#include "jobs/planned_work.h"

#include "base/clock.h"
#include "jobs/schedule_log.h"

bool planned_work_tick(planned_work *self, const work_kind *kind, catalog *target,
                       const schedule_context *shared)
{
    int64_t now = clock_now();
    int64_t mark;
    error err;

    if (!planned_work_is_idle(self))
        return false;

    status result = kind->read_mark(&mark, target, &err);

    if (result == STATUS_OK && (!self->is_planned || mark != self->mark)) {
        self->due_at = INT64_MAX;
        result = kind->plan(self, target, now, &err);
        self->is_planned = result == STATUS_OK;
        self->mark = mark;
    }
    if (result != STATUS_OK)
        error_prefix(&err, "%s: %s: ", target->name, kind->setting);
    schedule_log_trouble(shared->log, &self->told, result, &err);
    if (result != STATUS_OK || self->due_at > now || *shared->is_stopping)
        return false;
    self->shared = shared;
    self->catalog_name = target->name;
    self->thread = task_start(kind->run, self);
    if (self->thread == NULL)
        return false;
    self->tried_at = now;
    self->is_planned = false;
    return true;
}
