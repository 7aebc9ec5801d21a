/* The names by which a proxy can be told to forget answers. Every answer has its catalog's key, and
 * either one offer's or that of the lists, which any write may change. Each is appended after a
 * space, unless it starts a string.
 */
#ifndef AISLE_SEARCH_SURROGATE_KEYS_H
#define AISLE_SEARCH_SURROGATE_KEYS_H

#include "search/view.h"

void surrogate_key_of_catalog(buffer *out, slice catalog_name);
void surrogate_key_of_lists(buffer *out, slice catalog_name);
void surrogate_key_of_offer(buffer *out, slice catalog_name, slice source, slice id);

/* Those of the answers that may differ between two views, neither of which is later than `live`. */
void surrogate_keys_between(buffer *out, slice catalog_name, const view *live, view_name earlier,
                            view_name later);

#endif
