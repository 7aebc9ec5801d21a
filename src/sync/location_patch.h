/* The member `stock_by_location` of a merge patch, which sets single stores. */
#ifndef AISLE_SYNC_LOCATION_PATCH_H
#define AISLE_SYNC_LOCATION_PATCH_H

#include "sync/change_writer.h"

/* Moves an object of stores, or null, from the patch to the change, in `pool`. Anything else stays.
 */
status location_patch_take(change *made, json_object *members, arena *pool, error *err);

/* Spells out a null, so that imports overrule it as they do any patch of stores. The offer exists,
 * and the place's state has the patches of this commit. */
status location_patch_remove_all(change *asked, const stored_place *place, const view *before,
                                 offer_reader *reader, arena *pool, error *err);

/* What a change makes of a key's patches. Those with a list are of the same commit. */
location_patches location_patches_change(location_patches before, const change *asked,
                                         int64_t position, arena *pool);

/* Whether the change does away with the offer's patches. A live source's offer that says nothing of
 * stores leaves them. */
static inline bool change_empties_locations(const change *asked)
{
    return asked->empties_locations || asked->kind == CHANGE_DELETE ||
           (asked->kind == CHANGE_PUT && asked->item->locations.length > 0);
}

#endif
