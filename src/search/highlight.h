/* The parameter `highlight`, and the member of a hit that it asks for. */
#ifndef AISLE_SEARCH_HIGHLIGHT_H
#define AISLE_SEARCH_HIGHLIGHT_H

#include "base/json.h"
#include "query/engine.h"
#include "search/match_finder.h"

/* The fields to highlight, which are none unless the parameter is given. */
status highlight_read(field_list *out, json_object *parameters, const field_schema *schema,
                      arena *pool, error *err);

/* The member `highlight`. It has each of the fields that the offer has, matched or not. */
void highlight_write(buffer *out, match_finder *finder, const offer *item, field_list fields);

#endif
