/* The products that the live changes between two views have touched. */
#ifndef AISLE_PUBLISHING_LIVE_PRODUCTS_H
#define AISLE_PUBLISHING_LIVE_PRODUCTS_H

#include "publishing/index_writes.h"

/* False if a fold has taken changes out of the log that neither view has read. */
bool live_products_are_known(const view *earlier, const view *later);

/* Adds the product that each changed offer was in, and the one that it is in, with repeats.
 * *last saves reading the log from its start: it is NULL or as the call for `earlier` left it. */
void live_products_list(product_keys *out, const change_node **last, const view *earlier,
                        const view *later);

#endif
