/* Records as a table, with a column for each of their fields as far as there is room. */
#ifndef AISLE_CLI_RECORDS_TABLE_H
#define AISLE_CLI_RECORDS_TABLE_H

#include "base/json.h"

/* `parameters` are a search's, or NULL. With 0 columns nothing is shortened. */
void records_table_write(buffer *out, json_object *records, json_object *parameters,
                         size_t columns);

#endif
