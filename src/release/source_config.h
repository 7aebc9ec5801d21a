/* A source's settings, which `apply` and the options of `import` both write:
 *
 *   path or url                    one or a list: the parts of its feed
 *   schedule, time_zone            when `serve` imports it
 *   expire_after                   how long its offers outlive its last good import
 *   guards                         see guards.h
 *   applies_to                     the sources that a supplement is joined to; all by default
 *   those of feed/fetch.h and of feed/stage.h */
#ifndef AISLE_RELEASE_SOURCE_CONFIG_H
#define AISLE_RELEASE_SOURCE_CONFIG_H

#include "base/arena.h"
#include "base/json.h"

/* A message starts with `path`, such as `sources.acme`. */
status source_config_check(json_object *settings, const char *path, error *err);

/* The settings that say how a file is read, which an import may be given. Ends with NULL. */
extern const char *const source_reading_names[];

/* For some of those, among which a null forgets what is remembered. */
status source_config_check_given(json_object *given, error *err);

/* Each of these gives a copy, which the caller puts: the array of paths or URLs, and the members
 * that staging reads. */
json_object *source_config_locations(json_object *settings);
json_object *source_config_for_staging(json_object *settings);

/* Without a URL's secrets. The caller frees the result. */
char *source_location_printable(const char *location);

/* A copy with `${VAR}` expanded in every text. Rules are left as they are. */
status source_config_expand(json_object **out, json_object *value, error *err);

/* Lays `given` over the settings, and merges objects such as the map in turn. */
void source_config_merge(json_object *settings, json_object *given);

/* Whether it has a `type`, and so is followed by a connector and never imported. */
bool source_config_is_live(json_object *settings);

/* A copy of the members of a live source that say how to read a record. The caller puts it. */
json_object *source_config_for_records(json_object *settings);

bool source_config_is_supplement(json_object *settings);
bool source_config_applies_to(json_object *supplement_settings, const char *source);

/* In seconds, or zero for never. */
int64_t source_config_lifetime(json_object *settings);

#endif
