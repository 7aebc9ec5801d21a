/* Which fields an edit changed, so that it can be made again on another version of the offer. The
 * list has a line for each field, in the form that field_resolve takes. */
#ifndef AISLE_MODEL_OFFER_EDIT_H
#define AISLE_MODEL_OFFER_EDIT_H

#include "base/arena.h"
#include "model/offer.h"

/* Adds the fields that differ to the list, which is not empty afterwards even if none does. */
void edited_fields_add(buffer *list, const offer *before, const offer *after);

/* `base`, but with the listed fields as `edited` has them. It borrows from both, and from `pool`.
 */
offer offer_redo_edit(offer base, const offer *edited, slice list, arena *pool);

#endif
