/* The setting `catalog.engine`, and the names that a catalog has in its cluster. */
#ifndef AISLE_OPENSEARCH_CLUSTER_SETTINGS_H
#define AISLE_OPENSEARCH_CLUSTER_SETTINGS_H

#include "base/arena.h"
#include "base/json.h"

typedef enum cluster_kind { CLUSTER_OPENSEARCH, CLUSTER_ELASTICSEARCH } cluster_kind;

/* With the defaults filled in and the variables expanded, so it holds secrets. */
typedef struct cluster_settings {
    cluster_kind kind;
    slice_list urls; /* with terminators, and no slash at the end */
    const char *username;
    const char *password;
    const char *api_key;
    const char *ca_file;

    /* What searches are sent to, such as `aisle-main`. It has no dot, and all else that the
     * catalog has in the cluster is named `ALIAS.SOMETHING`. */
    const char *alias;
    int64_t shards;       /* zero: by the catalog's size */
    int64_t replicas;     /* or REPLICAS_IF_POSSIBLE */
    int64_t keep_indexes; /* the live one included */
    int64_t timeout_ms;   /* for one attempt at a request that sets none */
    bool builds_manually; /* only `aisle publish` makes a new index */
} cluster_settings;

enum { REPLICAS_IF_POSSIBLE = -1 }; /* one, unless the cluster has a single node */

/* Of `catalog.engine` as written, which may be NULL. It reads no variable. */
status cluster_settings_check(json_object *section, error *err);

/* False if it is NULL, or its type is `embedded`. */
bool cluster_is_named(json_object *section);

/* The `alias` of such settings, in `pool`. It reads no variable. */
const char *cluster_alias(json_object *section, slice catalog_name, arena *pool);

/* Of a section that names a cluster. Texts are in `pool`. */
status cluster_settings_read(cluster_settings *out, json_object *section, slice catalog_name,
                             arena *pool, error *err);

#endif
