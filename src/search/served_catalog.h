/* A catalog that follows its live release and changes, and keeps earlier views for the cursors on
 * them. */
#ifndef AISLE_SEARCH_SERVED_CATALOG_H
#define AISLE_SEARCH_SERVED_CATALOG_H

#include "search/plugin_counts.h"
#include "search/retired_views.h"

#include <pthread.h>

typedef struct served_catalog {
    catalog *store;          /* its name may be read by any thread */
    pthread_mutex_t loading; /* guards the database and `change_mark` */
    int64_t change_mark;
    pthread_mutex_t taking_fold; /* guards the next */
    catalog *second_store;       /* NULL until there is a fold */
    const char *data_folder;
    bool is_mirror; /* on a replica: it is given its views, as search/mirrored_views.h has it */
    _Atomic int64_t folded_at; /* this and the next are as they were last read */
    _Atomic int64_t popularity_version;
    _Atomic uint64_t published_stamp; /* of the view that its cluster has all of, or zero */
    _Atomic int64_t published_until;  /* when a price there next changes; it is set first */
    pthread_mutex_t switching;        /* guards the views, and is held only to count one */
    view *live;
    retired_views retired;
    plugin_counts plugin_counts;
    struct served_catalog *next;
} served_catalog;

/* Borrows the name of the folder. `mirrored`, unless NULL, is retained as a mirror's first view.
 * The caller closes *out, which is NULL after a failure. */
status served_catalog_open(served_catalog **out, const char *data_folder, slice name,
                           view *mirrored, error *err);
void served_catalog_close(served_catalog *self);

/* After a fold it goes on with the files that it has, which hold the same. */
status served_catalog_refresh(served_catalog *self, int64_t now, error *err);

/* Moves to the files of a fold, or to scores of popularity, that a refresh has seen. The changes
 * since are indexed again and the scores laid out first, and neither refreshes nor writers wait for
 * that. */
status served_catalog_take_fold(served_catalog *self, error *err);

/* The caller releases the result. */
view *served_catalog_live(served_catalog *self);

/* The same for an earlier view. NULL if it can no longer be had. */
view *served_catalog_earlier(served_catalog *self, view_name name);

#endif
