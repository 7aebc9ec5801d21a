/* A search's hits as a table, with the columns that its parameters call for. */
#ifndef AISLE_CLI_HITS_TABLE_H
#define AISLE_CLI_HITS_TABLE_H

#include "base/json.h"

/* With 0 columns nothing is shortened. */
void hits_table_write(buffer *out, json_object *hits, json_object *parameters, size_t columns);

/* A text, or a list of them with commas. It is not made harmless. */
void listed_value_write(buffer *cell, json_object *value);

#endif
