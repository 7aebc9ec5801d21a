/* Completes the last word of a query, so that the whole of it finds something. */
#ifndef AISLE_SEARCH_COMPLETIONS_H
#define AISLE_SEARCH_COMPLETIONS_H

#include "search/suggester.h"

/* Adds to *out, which has room for the limit. With `edits`, the last word has so many typos, or
 * earlier ones have some, which are then corrected in *text. */
status completions_find(found_values *out, const suggester *self, slice *text, int edits,
                        error *err);

#endif
