/* The part of a catalog that a key opens. */
#ifndef AISLE_SEARCH_READ_SCOPE_H
#define AISLE_SEARCH_READ_SCOPE_H

#include "query/filter.h"

typedef struct read_scope {
    bool has_every_channel;
    slice_list channels; /* the only ones; with none, those that are public */
    filter offers;       /* an AND that every offer which is shown or counted has to pass */
} read_scope;

#endif
