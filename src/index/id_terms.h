/* An id such as `S1042` is searched as a whole code, and its term is itself in small letters. A
 * segment has its ids as values already, so those terms are found there and not posted. They would
 * be half of its dictionary. */
#ifndef AISLE_INDEX_ID_TERMS_H
#define AISLE_INDEX_ID_TERMS_H

#include "index/segment.h"

bool id_is_own_term(slice id);

/* These make `bits` the offers whose id is its own term and is this one, or starts so. They leave
 * it undefined, and are false, if there are none. */
bool id_terms_find(uint64_t *bits, const segment *offers, slice term);
bool id_terms_find_starting(uint64_t *bits, const segment *offers, slice prefix);

#endif
