/* Offers that are named one by one, as SOURCE/ID. */
#ifndef AISLE_SEARCH_OFFER_NAMES_H
#define AISLE_SEARCH_OFFER_NAMES_H

#include "query/filter.h"

typedef struct offer_name {
    slice source;
    slice id;
} offer_name;

/* False unless it is a source's name, a slash and an id. *out borrows from the text. */
bool offer_name_parse(offer_name *out, slice text);

/* Takes exactly these offers. It puts the names in order. */
filter offer_names_filter(offer_name *names, size_t count, arena *pool);

#endif
