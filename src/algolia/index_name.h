/* An index's name says what is searched:
 *
 *   CATALOG[@CHANNEL][:SORT]                   main@uk:price:desc
 *   CATALOG[_CHANNEL][_FIELD_asc|_FIELD_desc]  main_uk_price_desc
 *
 * Names may hold `_` themselves, so the second form is read against what exists. */
#ifndef AISLE_ALGOLIA_INDEX_NAME_H
#define AISLE_ALGOLIA_INDEX_NAME_H

#include "search/reading.h"

enum { INDEX_NAME_MAX_BYTES = 512 };

/* Whether it takes the list of catalogs to tell where the catalog's name ends. */
bool index_name_is_ambiguous(slice name);

/* The start of the name. For an ambiguous one, the longest of `catalogs` that fits, or else all of
 * it. */
slice index_name_catalog(slice name, slice_list catalogs);

/* Each is empty if the name does not say. */
typedef struct index_choice {
    slice channel;
    slice sort; /* as the parameter of a search has it */
} index_choice;

/* `name` starts with that of the reading's catalog. */
status index_name_read(index_choice *out, const reading *within, slice name, error *err);

#endif
