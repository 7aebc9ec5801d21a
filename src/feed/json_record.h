/* Turns JSON objects into rows. Nested names get dots, and an array repeats its name. */
#ifndef AISLE_FEED_JSON_RECORD_H
#define AISLE_FEED_JSON_RECORD_H

#include "feed/format.h"

/* Adds a row for each of the chunk's spans. */
status json_parse_spans(row_list *out, const chunk *piece, error *err);

/* Adds one row, whatever variants the object has. */
status json_add_row(row_list *out, json_object *object, error *err);

#endif
