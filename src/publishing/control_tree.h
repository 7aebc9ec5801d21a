/* A census of categories as a part of the control index. It is JSON, with the categories that have
 * products in order of key, so that each follows the one above it:
 *
 *   [[KEY, NAME, PRODUCTS, LEAST PRICE, MOST PRICE, [BRAND, PRODUCTS, ...]], ...] */
#ifndef AISLE_PUBLISHING_CONTROL_TREE_H
#define AISLE_PUBLISHING_CONTROL_TREE_H

#include "publishing/control_draft.h"
#include "query/category_census.h"
#include "query/engine.h"

/* It follows from the channel and every condition of a query for a census. So a key's scope, or a
 * rule that has since started, makes it the role of no published tree. */
numbered_role control_tree_role(const engine_query *query, slice channel_name, arena *pool);

void control_tree_write(buffer *out, const category_census *census);

/* Into a new census of query/made_census.h. */
status control_tree_read(category_census *census, slice part, error *err);

#endif
