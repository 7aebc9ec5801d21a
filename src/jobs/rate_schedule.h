/* Fetches one catalog's rates when `rates.fetch.schedule` says so. Rates that were never fetched
 * are due at once. One thread calls these functions. */
#ifndef AISLE_JOBS_RATE_SCHEDULE_H
#define AISLE_JOBS_RATE_SCHEDULE_H

#include "jobs/planned_work.h"

void rate_schedule_tick(planned_work *self, catalog *target, const schedule_context *shared);

#endif
