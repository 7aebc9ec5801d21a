/* Runs one catalog's timetable. Each source is downloaded by itself, so that a slow one delays no
 * other. Whatever has arrived is then imported together, since a release for each of thousands of
 * sources would cost far more. One thread calls these functions. */
#ifndef AISLE_JOBS_CATALOG_SCHEDULE_H
#define AISLE_JOBS_CATALOG_SCHEDULE_H

#include "jobs/scheduler.h"
#include "store/catalog.h"

#include <stdatomic.h>

/* What all catalogs share. */
typedef struct schedule_context {
    const char *data_folder;
    scheduler_log log;
    const atomic_bool *is_stopping;
    size_t downloads;
} schedule_context;

typedef struct catalog_schedule catalog_schedule;

catalog_schedule *catalog_schedule_new(const char *name, schedule_context *shared);

/* Starts what is due, and does not wait for it. */
void catalog_schedule_tick(catalog_schedule *self);

/* Frees it, unless work is still running. */
bool catalog_schedule_close(catalog_schedule *self);

#endif
