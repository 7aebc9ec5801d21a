/* Keeps one live source's connector running, a thread for each attempt, while this process holds
 * the source's lock. Its functions are for one thread, and never wait for the upstream. */
#ifndef AISLE_JOBS_LIVE_FOLLOWER_H
#define AISLE_JOBS_LIVE_FOLLOWER_H

#include "jobs/scheduler.h"
#include "sync/change_writer.h"

typedef struct live_follower live_follower;

/* What a catalog's followers share. It has to outlive them. */
typedef struct follower_home {
    const char *data_folder;
    catalog *target;
    change_writers *writers;
    scheduler_log log;
} follower_home;

typedef struct follower_duty {
    slice settings;     /* as stored, or empty if there is nothing to follow */
    int64_t retired_at; /* unless zero, a removed source of that name has to be retired first */
} follower_duty;

live_follower *live_follower_new(const follower_home *home, const char *source);

/* Starts, stops or restarts the connector as the duty asks. False once it has none and is at rest,
 * and only then may it be freed. */
bool live_follower_tick(live_follower *self, follower_duty duty);
void live_follower_free(live_follower *self);

#endif
