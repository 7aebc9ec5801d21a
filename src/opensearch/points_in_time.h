/* The points in time that a process holds open for cursors.
 *
 * A cursor names none. It says when its walk began, and gets the oldest that was opened since. So
 * walks share them, each keeps to one, and a walk goes on when its point is lost or in another
 * process: its place is the last hit's sort keys, which hold in any state of the index. */
#ifndef AISLE_OPENSEARCH_POINTS_IN_TIME_H
#define AISLE_OPENSEARCH_POINTS_IN_TIME_H

#include "opensearch/cluster.h"

#include <pthread.h>

/* A node takes 300 by default, counting each shard of each, and several processes may share it. */
enum { MOST_POINTS_IN_TIME = 16 };

/* A little longer than a cursor lasts. */
#define POINT_KEEP_ALIVE "7m"

typedef struct point_in_time {
    char *id;          /* NULL in a free place */
    int64_t opened_at; /* this and the next are microseconds since 1970 */
    int64_t used_at;
} point_in_time;

typedef struct points_in_time {
    pthread_mutex_t lock;
    point_in_time open[MOST_POINTS_IN_TIME];
} points_in_time;

void points_in_time_start(points_in_time *out);

/* Closes them in the cluster too, if it answers at once. */
void points_in_time_close(points_in_time *self, cluster *destination);

/* An id in `pool`, or empty if the cluster opens none. *since becomes when it was opened. */
slice points_in_time_get(int64_t *since, points_in_time *self, cluster *destination,
                         int64_t deadline, arena *pool);

/* For one that the cluster has lost, or that is of an index that has been replaced. */
void points_in_time_drop(points_in_time *self, cluster *destination, slice id);

#endif
