#ifndef AISLE_MODEL_OFFER_COPY_H
#define AISLE_MODEL_OFFER_COPY_H

#include "base/arena.h"
#include "model/offer.h"

/* The offer with all its text, in `pool`. */
offer *offer_copy(const offer *item, arena *pool);

#endif
