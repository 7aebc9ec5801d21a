/* Finds, among the offers that an import has changed, those that differ only in popularity. They
 * stay where they are in the index, under a patch. */
#ifndef AISLE_INDEX_POPULARITY_REVISIONS_H
#define AISLE_INDEX_POPULARITY_REVISIONS_H

#include "index/index_update.h"
#include "model/product.h"

typedef struct changed_offer {
    located_offer indexed;
    uint32_t layer; /* this and the next say where it is now stored */
    uint32_t entry;
} changed_offer;

typedef VECTOR(changed_offer) changed_offers;

/* False if it is so unlikely that the part's changed offers are not worth reading. */
bool popularity_may_be_revised(const index_update *update, const segment *offers);

/* Afterwards segment_offer_hash agrees with the stored offer, for each that could be patched. */
status popularity_revise(generation *index, const changed_offers *changed,
                         const stored_offers *offers, const product_grouping *grouping, error *err);

#endif
