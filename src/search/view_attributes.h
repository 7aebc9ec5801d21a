/* The attributes that some offer of a view has. Listing and judging thousands of names takes longer
 * than a search, so it is done once for each view, on first use. */
#ifndef AISLE_SEARCH_VIEW_ATTRIBUTES_H
#define AISLE_SEARCH_VIEW_ATTRIBUTES_H

#include "search/view.h"

typedef struct attribute_list {
    slice_list names;      /* in byte order */
    bool *private_by_name; /* for each, as field_is_private says */
    arena pool;
} attribute_list;

/* The view owns the list. Any thread may ask. */
const attribute_list *view_attributes(view *self);

void attribute_list_free(attribute_list *list);

#endif
