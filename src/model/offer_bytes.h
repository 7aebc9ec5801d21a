/* An offer as bytes, exactly, without its source and id. Live changes are stored so. */
#ifndef AISLE_MODEL_OFFER_BYTES_H
#define AISLE_MODEL_OFFER_BYTES_H

#include "base/arena.h"
#include "model/offer.h"

void offer_pack(buffer *out, const offer *item);

/* *out borrows its text from `bytes` and its lists from `pool`. False if the bytes are damaged. */
bool offer_unpack(offer *out, slice bytes, arena *pool);

#endif
