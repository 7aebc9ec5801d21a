/* The section `search`, as far as it depends on the catalog. */
#ifndef AISLE_RELEASE_SEARCH_SECTION_H
#define AISLE_RELEASE_SEARCH_SECTION_H

#include "release/apply.h"

/* Refuses a plugin's file that does not load, and notes the offers and channels that rules name in
 * vain. */
status search_section_preview(json_object *effects, const section_change *change,
                              const manifest *live, error *err);

#endif
