/* The part of a catalog that a key opens. */
#ifndef AISLE_SEARCH_READ_SCOPE_H
#define AISLE_SEARCH_READ_SCOPE_H

#include "query/filter.h"

typedef struct read_scope {
    bool has_every_channel;
    slice_list channels; /* the only ones; with none, those that are public */
    filter offers;       /* an AND that every offer which is shown or counted has to pass */

    /* A key may open catalogs in which the same filter means different things. */
    slice forced; /* as it was typed */
    slice_list sources;
    bool is_compiled; /* `offers` is right for a plain schema */
} read_scope;

/* Sets `offers` from `forced` and `sources`. After a failure it opens nothing. */
status read_scope_compile(read_scope *self, const field_schema *schema, arena *pool, error *err);

#endif
