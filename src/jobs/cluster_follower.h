/* A server's thread that keeps one catalog's cluster at the view that is being served. All the
 * writes that arrive during a catch-up share the next one, and its refresh. */
#ifndef AISLE_JOBS_CLUSTER_FOLLOWER_H
#define AISLE_JOBS_CLUSTER_FOLLOWER_H

#include "search/service.h"
#include "search/view.h"

typedef struct cluster_follower cluster_follower;

/* All of it outlives the follower. */
typedef struct follower_options {
    const char *data_folder;
    search_service *service;
    void (*log)(const char *message);
    struct control_courier *courier; /* set by cluster_followers_start */
} follower_options;

/* NULL if the system has no thread to spare just now. */
cluster_follower *cluster_follower_start(const follower_options *options, slice catalog_name);
const char *cluster_follower_name(const cluster_follower *self);

/* Ends the waits and the work. What is left is done at the next start. */
void cluster_follower_cancel(cluster_follower *self);
void cluster_follower_free(cluster_follower *self);

typedef enum cluster_wait {
    CLUSTER_WAIT_OFFERS, /* for the live changes, even while a job is under way */
    CLUSTER_WAIT_ALL,
} cluster_wait;

/* Until searches of the cluster find what the view has. False if they do not yet: at once while the
 * cluster is failing or known to be slow, and else after some seconds. */
bool cluster_follower_wait(cluster_follower *self, const view *wanted, cluster_wait what);

#endif
