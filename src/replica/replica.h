/* Serves every catalog that a primary has published to a cluster, and has nothing else to go by. */
#ifndef AISLE_REPLICA_REPLICA_H
#define AISLE_REPLICA_REPLICA_H

#include "replica/mirror.h"

typedef struct replica replica;

/* `section` is as `catalog.engine` would be. Nothing is sent yet. The caller frees *out, which is
 * NULL after a failure. */
status replica_open(replica **out, json_object *section, error *err);

/* A temporary one, which is removed when the replica is freed. */
const char *replica_folder(const replica *self);

typedef struct replica_server {
    search_service *service; /* of that folder */
    void (*log)(const char *message);
    void (*catch_up)(const void *context); /* as a mirror_host's */
    const void *context;
} replica_server;

/* It succeeds whether or not the cluster is up. The server outlasts replica_stop. */
status replica_start(replica *self, const replica_server *server, error *err);

/* Both take NULL. */
void replica_stop(replica *self);
void replica_free(replica *self);

/* STATUS_NOT_FOUND: it is not published. STATUS_UNAVAILABLE: it is not loaded yet. */
status replica_check_catalog(replica *self, slice name, error *err);

/* STATUS_UNAVAILABLE says why it should be sent no requests. */
status replica_check_ready(replica *self, error *err);

/* Whether the cluster has lately answered. */
bool replica_has_cluster(const replica *self);

/* The first of a list that is only ever added to, or NULL. */
const mirror_state *replica_catalogs(const replica *self);

#endif
