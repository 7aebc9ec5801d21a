/* Starts a follower for each of a server's catalogs that names a cluster, now or later. */
#ifndef AISLE_JOBS_CLUSTER_FOLLOWERS_H
#define AISLE_JOBS_CLUSTER_FOLLOWERS_H

#include "jobs/cluster_follower.h"

/* Any number of threads may share it. */
typedef struct cluster_followers cluster_followers;

/* The caller stops *out, which is NULL after a failure. */
status cluster_followers_start(cluster_followers **out, const follower_options *options,
                               error *err);

/* After the last wait. Accepts NULL. */
void cluster_followers_stop(cluster_followers *self);

/* As cluster_follower_wait, for the view that is being served. True for a catalog that has no
 * cluster, and if `self` is NULL. */
bool cluster_followers_wait(cluster_followers *self, slice catalog_name, cluster_wait what);

#endif
