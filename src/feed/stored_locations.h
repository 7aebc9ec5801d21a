/* Lays the live patches of single stores over an offer's stock by location.
 *
 * A change holds only the stores that it set, so an offer's are spread over its changes in the log
 * and the change files. Reading an offer leaves them out, since few readers need them. A patch
 * counts if it is later than the last import of whatever sends the source's stock by location. */
#ifndef AISLE_FEED_STORED_LOCATIONS_H
#define AISLE_FEED_STORED_LOCATIONS_H

#include "feed/stored_offers.h"
#include "model/location_stock.h"

/* The position up to which the patches of a source's stores are overruled in `release`, which has
 * the same snapshot of it as these offers do. */
int64_t stored_locations_floor(const stored_offers *self, const manifest *release, slice source);

/* The earliest position of a patch that counts for a key in this state, or zero if none does. */
int64_t stored_locations_since(const stored_offers *self, slice source, const change_state *state);

/* It differs whenever the patches that count do, and is zero without any. */
uint64_t stored_locations_stamp(const stored_offers *self, const stored_place *place);

/* What an index has for the offer, which is in a file: its hash there, and by exclusive or that. */
uint64_t stored_locations_hash(const stored_offers *self, const stored_place *place);

/* Gives an offer as it was read its patches up to the position, and returns their stamp. It then
 * also borrows from the reader until the next such call. */
uint64_t stored_locations_patch(offer *item, offer_reader *reader, const stored_offers *self,
                                int64_t position);

/* The stock in one store of an offer as it was read: zero if it has no entry. */
int64_t stored_locations_stock(const offer *item, slice location, const stored_offers *self,
                               int64_t position);

/* For a fold: all the key's patches in the tail and in the newest files, whether or not an import
 * has overruled them. The result borrows from the builder. */
location_patches stored_locations_fold(location_builder *builder, const stored_offers *self,
                                       int64_t position, size_t file_count, slice key);

#endif
