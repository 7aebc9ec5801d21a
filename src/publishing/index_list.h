/* The indexes that a cluster has under a catalog's alias. The cluster keeps all their state:
 *
 *   ALIAS.000007                        an index, with its layout and owner in `_meta`
 *   ALIAS                               an alias of the live one
 *   ALIAS.000007.LOADING                an alias that it has until it first goes live
 *   ALIAS.000007.slice-2-of-4.release-9 an alias for each slice that is done
 *
 * A build writes through the alias LOADING. No index can have capitals in its name, so a late
 * writer is refused once that alias is gone, and cannot make an index by accident. */
#ifndef AISLE_PUBLISHING_INDEX_LIST_H
#define AISLE_PUBLISHING_INDEX_LIST_H

#include "opensearch/cluster.h"
#include "opensearch/layout.h"

#define INDEX_LOADING ".LOADING"

typedef struct listed_index {
    const char *name;
    int64_t number; /* zero unless its name is of the form above */
    bool is_ours;   /* this catalog of this data folder made it */
    bool is_live;
    bool is_loading;
    int64_t shards;
    index_layout *layout; /* NULL unless it is ours, and of this program's format */
    json_object *aliases; /* by name, or NULL */
} listed_index;

typedef struct index_list {
    listed_index *items; /* highest number first */
    size_t count;
    const listed_index *live; /* NULL if there is no alias */
    json_object *answer;
} index_list;

/* One request, of which `how` gives the retries, deadline and cancelling. The caller frees *out
 * either way. STATUS_CONFLICT: an index has the alias's name. */
status index_list_read(index_list *out, cluster *destination, const catalog *target,
                       const cluster_request *how, error *err);
void index_list_free(index_list *self);

/* STATUS_CONFLICT if the alias is on an index that is not ours. */
status index_list_check_owner(const index_list *self, error *err);

#endif
