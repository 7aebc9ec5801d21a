/* Which columns give stock by location. A wide table has one for each store, and a supplement may
 * instead have a row for each, with a column that names the store. */
#ifndef AISLE_FEED_LOCATION_COLUMNS_H
#define AISLE_FEED_LOCATION_COLUMNS_H

#include "feed/mapping.h"

/* A source's snapshot has this name, and then a supplement's, if that gave its offers any stock by
 * location. No record has a value for it. */
#define NAME_OF_LOCATIONS_FROM NAME_OF_SET "locations from "

/* What a row for one store says of it. */
enum { ROLES_OF_STOCK = 1 << ROLE_STOCK | 1 << ROLE_AVAILABILITY };

/* Whether it is `stock_by_location: PREFIX*`, which names many columns. */
bool location_pattern_is(const map_entry *entry);
bool location_pattern_matches(const map_entry *entry, slice name);

/* Makes it a store's column if the map says so. *out then borrows from the recipe or the name. */
void location_column_apply_map(column *out, const recipe *rules, slice name);

/* For a column's `store_rank`. */
unsigned location_column_rank(const column *meaning, const recipe *rules);

/* In a list such as [{"store": "berlin", "stock": 3}], the members' names stand where a column has
 * its store's. `scratch` is empty, and is left so. */
typedef enum pair_member { PAIR_OTHER, PAIR_STORE, PAIR_COUNT } pair_member;
pair_member location_pair_member(slice location, buffer *scratch);

/* Whether its rows may each be of one store. */
static inline bool mapping_is_by_store(const mapping *columns)
{
    return columns->names_stores && (columns->roles & ROLES_OF_STOCK) != 0;
}

/* Whether the source itself sends stock by location, in any form. */
bool mapping_gives_locations(const mapping *columns);

/* A record may hold a packed list in the place of many fields. It stands between two bytes that no
 * UTF-8 has, so that no feed can send one and nothing trims it. */
slice packed_locations_wrap(slice list, arena *pool);
bool packed_locations_unwrap(slice *out, slice value);

#endif
