/* What reads of categories and pages keep between requests. Any number of threads may share it. */
#ifndef AISLE_NAVIGATION_NAVIGATOR_H
#define AISLE_NAVIGATION_NAVIGATOR_H

#include "navigation/tree_shelf.h"
#include "search/reading.h"

typedef struct navigator {
    search_service *service; /* borrowed */
    tree_shelf *trees;
    pthread_mutex_t lending; /* guards the next */
    VECTOR(catalog *) idle_stores;
} navigator;

/* `memory_mib` is the server's for all caches, of which the trees get a share. */
navigator *navigator_new(search_service *service, size_t memory_mib);
void navigator_free(navigator *self);

/* One with a service of its own, for a command. *out is NULL after a failure. */
status navigator_open(navigator **out, const char *data_folder, error *err);
void navigator_close(navigator *self);

/* A connection to the reading's catalog, which the caller has alone until it returns it. Its pages
 * are at least as new as the reading's view. */
status navigator_take_store(catalog **out, navigator *self, const reading *within, error *err);

/* Takes NULL. */
void navigator_return_store(navigator *self, catalog *store);

#endif
