/* Where an offer would stand in a shop: by category, and then by title. Offers that are found
 * together then lie together in the index. It is only a hint, and no answer depends on it. */
#ifndef AISLE_MODEL_SHELF_H
#define AISLE_MODEL_SHELF_H

#include "model/offer.h"

enum { SHELF_BITS = 44 };

/* A number of that many bits. Those of one subtree of categories are neighbours. */
uint64_t offer_shelf(const offer *item);

#endif
