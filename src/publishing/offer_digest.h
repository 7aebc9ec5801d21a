/* A hash of all that a document has of an offer. It comes from the index, so that a whole catalog
 * can be compared without unpacking it, and neither a fold nor a restart changes it. */
#ifndef AISLE_PUBLISHING_OFFER_DIGEST_H
#define AISLE_PUBLISHING_OFFER_DIGEST_H

#include "publishing/product_walk.h"

/* Set the first two members, and leave the rest zero. One thread. */
typedef struct offer_digester {
    const view *source;
    size_t channel_count;
    buffer scratch;
    arena lists;
} offer_digester;

/* What events add to the offer's popularity. */
amount offer_digester_score(offer_digester *self, located_offer which);

uint64_t offer_digest(offer_digester *self, located_offer which, const channel_price *prices);
void offer_digester_close(offer_digester *self);

#endif
