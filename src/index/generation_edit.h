/* Changes a copy of a generation. The copy shares all with the original until it differs, so the
 * original has to stay open meanwhile. */
#ifndef AISLE_INDEX_GENERATION_EDIT_H
#define AISLE_INDEX_GENERATION_EDIT_H

#include "index/generation.h"

typedef VECTOR(located_offer) located_offers;

/* The caller closes *out. */
void generation_copy(generation *out, const generation *original);

/* Takes the caller's hold of the segment. */
void generation_add(generation *self, file_name name, segment *offers);

/* The offer is live. Its part stays, so its source and id can still be read. */
void generation_delete(generation *self, located_offer which);

/* Deletes the product's offers and adds them to `taken`, so that they can be indexed again beside a
 * new one. It does nothing if they are too many to be worth it. */
void generation_take_product(located_offers *taken, generation *self, product_key key);

/* Gives the product's live runs one number, if they are several. */
void generation_join_runs(generation *self, product_key key);

void generation_drop_empty_parts(generation *self);

#endif
