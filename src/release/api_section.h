/* The hooks of the section `api`. */
#ifndef AISLE_RELEASE_API_SECTION_H
#define AISLE_RELEASE_API_SECTION_H

#include "release/apply.h"

status api_section_check(json_object *section, error *err);

/* Also notes the fields and rules that it names and the catalog lacks. */
status api_section_preview(json_object *effects, const section_change *change, const manifest *live,
                           error *err);

#endif
