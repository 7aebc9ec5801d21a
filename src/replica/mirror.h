/* Follows one catalog's control index on a thread of its own, and serves each edition. */
#ifndef AISLE_REPLICA_MIRROR_H
#define AISLE_REPLICA_MIRROR_H

#include "opensearch/cluster.h"
#include "search/service.h"

#include <pthread.h>

/* What a replica's mirrors share. It outlives them. */
typedef struct mirror_host {
    const char *data_folder;
    search_service *service;
    void (*log)(const char *message);

    /* Once it returns, the server goes by the keys and settings that are in the folder. */
    void (*catch_up)(const void *context);
    const void *context;

    atomic_bool is_stopping;
    pthread_mutex_t keying; /* guards the next */
    json_object *keys;      /* as mirror_store_keys takes them */
} mirror_host;

typedef enum mirror_phase {
    MIRROR_LOADING,
    MIRROR_FAILED, /* to load its first edition */
    MIRROR_SERVING,
    MIRROR_WITHDRAWN, /* its control index is gone */
} mirror_phase;

/* Any thread may read it. */
typedef struct mirror_state {
    const char *name;
    _Atomic mirror_phase phase;
    _Atomic int64_t confirmed_at; /* when its edition was last the latest, on clock_microseconds */
    _Atomic int64_t edition;      /* when that was published, in microseconds since 1970 */
    _Atomic int64_t release;
    _Atomic int64_t prices_until;
    const struct mirror_state *next;
} mirror_state;

/* Takes the caller's hold on the cluster. The caller stops *out, which is NULL after a failure. */
status mirror_start(mirror_state **out, mirror_host *host, cluster *remote, slice name, error *err);

/* Once the host is stopping. */
void mirror_stop(const mirror_state *state);

/* Sleeps, unless the host is stopping. */
void mirror_host_pause(const mirror_host *host, int milliseconds);

/* A failure is told when it starts or changes and when it ends, not at each try. *told starts
 * as STATUS_OK. */
void mirror_host_tell(const mirror_host *host, const char *subject, status outcome,
                      const error *err, status *told);

#endif
