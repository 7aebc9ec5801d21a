/* A search's answer for people: a table of hits, then the facets and the totals. */
#ifndef AISLE_CLI_SEARCH_PAGE_H
#define AISLE_CLI_SEARCH_PAGE_H

#include "base/buffer.h"
#include "base/json.h"

/* `parameters` are the search's own, as text. With 0 columns nothing is shortened. */
void search_page_write(buffer *out, json_object *answer, json_object *parameters, size_t columns);
void search_page_write_records(buffer *out, json_object *answer, json_object *parameters,
                               size_t columns);

/* Only its first lines: what rules and relaxing made of the words. */
void search_page_write_changes(buffer *out, json_object *answer);

#endif
