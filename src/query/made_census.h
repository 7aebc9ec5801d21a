/* A census of categories whose figures come from elsewhere. It is filled once, and never changes.
 */
#ifndef AISLE_QUERY_MADE_CENSUS_H
#define AISLE_QUERY_MADE_CENSUS_H

#include "query/category_census.h"

/* `origin` is any name for where it came from. The caller closes the result. */
category_census *made_census_new(slice origin);
bool made_census_is_of(const category_census *census, slice origin);

/* False, with nothing added, unless the category above it has been. Texts are copied. */
bool made_census_add(category_census *census, value_name named, uint32_t products,
                     amount_range prices);

/* To the last category, the commonest first. */
void made_census_add_brand(category_census *census, slice name, uint32_t products);

/* Puts it in the place of *kept, unless `outcome` is a failure, and closes the other. Returns that.
 */
status made_census_keep(category_census **kept, category_census *made, status outcome);

#endif
