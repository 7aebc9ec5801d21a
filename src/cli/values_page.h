/* Suggestions, and the values that a search within a facet found, for people. */
#ifndef AISLE_CLI_VALUES_PAGE_H
#define AISLE_CLI_VALUES_PAGE_H

#include "base/json.h"

/* As search_page_write. */
void suggestions_page_write(buffer *out, json_object *answer, json_object *parameters,
                            size_t columns);
void facet_page_write(buffer *out, json_object *answer, json_object *parameters, size_t columns);

/* The same for a catalog of records. */
void suggestions_page_write_records(buffer *out, json_object *answer, json_object *parameters,
                                    size_t columns);
void facet_page_write_records(buffer *out, json_object *answer, json_object *parameters,
                              size_t columns);

#endif
