/* Each source's state on one line. */
#ifndef AISLE_CLI_SOURCES_TABLE_H
#define AISLE_CLI_SOURCES_TABLE_H

#include "base/json.h"
#include "model/item_noun.h"

/* `sources` are those of sources_list, whose roles it rewords. Under the table, a line says how
 * many need a person. */
void sources_table_write(buffer *out, json_object *sources, item_noun noun);

#endif
