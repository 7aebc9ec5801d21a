/* The groups of a control index that need no view: who may read the catalog, and its pages. They
 * are always of the stored state, however far behind the offers in the cluster are. */
#ifndef AISLE_PUBLISHING_CONTROL_ACCESS_H
#define AISLE_PUBLISHING_CONTROL_ACCESS_H

#include "publishing/control_draft.h"

/* Pages are dealt out among so many parts, so that an edit sends only a few of them again. */
enum { CONTROL_PAGE_PARTS = 32 };

/* The parts `keys` and `settings`. Returns the first, or NULL, which the caller puts. */
json_object *control_access_write(control_draft *draft, const char *data_folder, catalog *target);

/* The parts `pages.N`. */
void control_pages_write(control_draft *draft, catalog *target);

#endif
