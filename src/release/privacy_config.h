/* `api.private_fields`, `api.public_fields` and the fields of feature flags. They decide which
 * words are indexed, so a release carries them as it does the language. */
#ifndef AISLE_RELEASE_PRIVACY_CONFIG_H
#define AISLE_RELEASE_PRIVACY_CONFIG_H

#include "release/apply.h"

status privacy_config_check(json_object *section, const field_schema *schema, error *err);

/* Gives a manifest that has had no import the configured ones. */
status privacy_config_start(manifest *fresh, catalog *target, error *err);

/* Hooks of the section `api`. */
status privacy_config_preview(json_object *effects, const section_change *change,
                              const manifest *live, error *err);
status privacy_config_edit(manifest *next, const section_change *change, error *err);

#endif
