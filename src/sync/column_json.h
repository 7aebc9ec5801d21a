/* A database's value as the JSON that a feed would have for it. */
#ifndef AISLE_SYNC_COLUMN_JSON_H
#define AISLE_SYNC_COLUMN_JSON_H

#include "sync/database_link.h"

/* Numbers keep their digits. What cannot be read as its kind stays text. The caller puts the
 * result, which is NULL for no value. */
json_object *column_json(link_column column, slice value);

#endif
