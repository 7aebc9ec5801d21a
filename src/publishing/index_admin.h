/* The requests that take an index from its making to its removal. Each bears being sent twice. */
#ifndef AISLE_PUBLISHING_INDEX_ADMIN_H
#define AISLE_PUBLISHING_INDEX_ADMIN_H

#include "publishing/index_list.h"

typedef struct index_address {
    cluster *destination;
    const char *name; /* of the index, or of an alias */
    const atomic_bool *cancelled;
} index_address;

typedef struct index_census {
    uint64_t products; /* without tombstones */
    uint64_t offers;
} index_census;

/* Ready for loading, with the alias LOADING. STATUS_CONFLICT: the name is taken. */
status index_create(const index_address *index, const index_layout *layout, const catalog *owner,
                    uint64_t offer_count, error *err);

/* Whether a shard has no copy left, as after the loss of a node while replicas were off. */
status index_is_broken(bool *out, const index_address *index, error *err);

/* Refreshes, and counts the shares from `first` up to but without `end`. */
status index_count(index_census *out, const index_address *index, size_t first, size_t end,
                   error *err);

status index_add_alias(const index_address *index, const char *alias, error *err);

/* Makes what was loaded durable, turns refreshes and replicas on, and waits for the replicas that
 * the cluster has room for. */
status index_end_loading(const index_address *index, error *err);

/* Has its copies do the work of a first faceted search. */
status index_warm(const index_address *index, error *err);

/* Moves the catalog's alias to it from all in `before`, in one step. */
status index_go_live(const index_address *index, const index_list *before, error *err);

status index_delete(const index_address *index, error *err);

#endif
