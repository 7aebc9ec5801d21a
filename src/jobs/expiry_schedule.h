/* Deletes one catalog's expired events: at the start, every hour, and when its section `events`
 * changes. One thread calls these functions. */
#ifndef AISLE_JOBS_EXPIRY_SCHEDULE_H
#define AISLE_JOBS_EXPIRY_SCHEDULE_H

#include "jobs/planned_work.h"

/* Starts as {0}, and does not move. */
typedef struct expiry_schedule {
    planned_work work;      /* first, so that a pointer to it is a pointer to this */
    int64_t tried_revision; /* of the section */
} expiry_schedule;

void expiry_schedule_tick(expiry_schedule *self, catalog *target, const schedule_context *shared);

#endif
