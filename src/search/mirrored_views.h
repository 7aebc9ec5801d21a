/* How a replica's catalog keeps its views. A cursor's offers are in the cluster, so any view with
 * the same release and settings serves it, whichever node gave it out. */
#ifndef AISLE_SEARCH_MIRRORED_VIEWS_H
#define AISLE_SEARCH_MIRRORED_VIEWS_H

#include "search/served_catalog.h"

/* Retains the view. One thread at a time. */
void mirrored_views_switch(served_catalog *self, view *latest);

/* It waits a moment for one that another node already has. NULL if there is none; else the caller
 * releases the result. */
view *mirrored_views_find(served_catalog *self, view_name name);

#endif
