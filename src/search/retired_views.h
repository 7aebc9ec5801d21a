/* The views that cursors may still be on. Live changes make too many to keep them all, so they are
 * thinned, the older the more, and one that is missing is made again from the one before it. */
#ifndef AISLE_SEARCH_RETIRED_VIEWS_H
#define AISLE_SEARCH_RETIRED_VIEWS_H

#include "search/view.h"

/* Oldest first. It holds each. */
typedef VECTOR(view *) retired_views;

/* The view of that name, or else the latest that could be advanced to it, or NULL. Borrowed. */
view *retired_views_nearest(const retired_views *self, view_name name);

/* Takes one view that is not worth keeping off the list, for the caller to release; or NULL. */
view *retired_views_take(retired_views *self, const view *live, int64_t now);

#endif
