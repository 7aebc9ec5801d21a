/* `expand=related`: the offers that an offer's `related` names, in the place of the names. */
#ifndef AISLE_SEARCH_RELATED_H
#define AISLE_SEARCH_RELATED_H

#include "search/offer_json.h"
#include "search/reading.h"

#define EXPAND_PARAMETER                                                                           \
    {                                                                                              \
        "expand", PARAMETER_LIST, "related", "Give the related offers in the place of their ids."  \
    }

/* Sets `expands_related`. */
status related_read(field_choice *fields, json_object *parameters, arena *pool, error *err);

/* Adds the member to the offer's open object, if the fields ask for it. What the offer borrows from
 * the reading stays as it is. */
status related_write(buffer *out, reading *within, const shown_offer *shown,
                     const field_choice *fields, error *err);

#endif
