/* What the feature flags of the section `api` mean for the rest of a configuration. */
#ifndef AISLE_RELEASE_FLAG_CONFIG_H
#define AISLE_RELEASE_FLAG_CONFIG_H

#include "release/apply.h"

/* An array of what all the flags list under `member`, such as "fields". The caller puts it. */
json_object *flag_config_list(json_object *section, const char *member);

/* For a preview of `api` or `search`. A flag may come before its rule, so an id that no rule has
 * gets a note. It is refused if it looks like a slip for a rule that everyone would then get. */
status flag_config_audit_rules(json_object *effects, const section_change *change, error *err);

#endif
