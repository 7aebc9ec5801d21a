/* A fair queue that threads wait in. A worker is only a permit: a request runs on its connection's
 * thread, so one that need not wait is handed to nobody. */
#ifndef AISLE_API_LANE_H
#define AISLE_API_LANE_H

#include "api/fair_queue.h"

#include <pthread.h>

typedef enum lane_name {
    LANE_USUAL, /* of a route: by its access, searches for shoppers and writes for writers */
    LANE_SEARCH,
    LANE_EXPORT, /* exports and aggregations */
    LANE_WRITE,
    LANE_COUNT,
} lane_name;

typedef struct lane_counts {
    size_t workers;
    size_t running;
    size_t waiting;
    uint64_t trips;
    uint64_t entries[TICKET_STATE_COUNT]; /* by how each ended */
    int64_t waited;                       /* microseconds, by all of them */
} lane_counts;

typedef struct lane {
    pthread_mutex_t lock;
    fair_queue queue;
    lane_counts counts;
} lane;

typedef struct lane_place {
    ticket turn; /* first, so that the place can be found from it */
    pthread_cond_t *woken;
    trip_news news;
} lane_place;

void lane_open(lane *out, queue_limits limits);
void lane_close(lane *self);

/* Waits until `deadline` at most, on clock_microseconds. The caller leaves if the answer is
 * TICKET_RUNNING. Both calls set the place's `news`. */
ticket_state lane_enter(lane_place *out, lane *self, slice account_name, uint64_t client_id,
                        int64_t deadline);
void lane_leave(lane *self, lane_place *held);

lane_counts lane_count(lane *self);

#endif
