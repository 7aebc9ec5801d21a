/* The setting `search.popularity`: how events become scores and popular queries. */
#ifndef AISLE_SEARCH_POPULARITY_SETTINGS_H
#define AISLE_SEARCH_POPULARITY_SETTINGS_H

#include "base/json_check.h"

#define POPULARITY_SETTING "popularity"

extern const json_rule popularity_members[];

/* The setting of a checked section `search`, which may be NULL, with every default filled in. The
 * caller puts it. */
json_object *popularity_settings_of(json_object *section);

bool popularity_is_enabled(json_object *section);

#endif
