/* Finds the offers that judgments name, and numbers what a hit can be: a product or an offer. */
#ifndef AISLE_SEARCH_JUDGED_OFFERS_H
#define AISLE_SEARCH_JUDGED_OFFERS_H

#include "search/judgments.h"
#include "search/reading.h"

#define JUDGED_MISSING UINT32_MAX

typedef struct judged_offers {
    bool by_product;
    string_table units; /* the judged products or offers that the channel sells */
    uint32_t *unit_of;  /* beside the judgments' offers; JUDGED_MISSING if it has none */
    buffer key;
} judged_offers;

/* An id is an offer's id or else its SKU or, by product, its group's id. The reading's channel has
 * been chosen. STATUS_INVALID: an id could mean several. The caller frees *out whatever comes. */
status judged_offers_find(judged_offers *out, reading *within, const judgments *table,
                          bool by_product, error *err);
void judged_offers_free(judged_offers *self);

/* False if no judgment names it. */
bool judged_offers_unit(uint32_t *out, judged_offers *self, const engine_hit *hit);

#endif
