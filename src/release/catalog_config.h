/* The section `catalog` of the configuration. */
#ifndef AISLE_RELEASE_CATALOG_CONFIG_H
#define AISLE_RELEASE_CATALOG_CONFIG_H

#include "feed/record_reader.h"
#include "release/apply.h"
#include "release/catalog_settings.h"

/* The one before the live release always stays, for the cursors that are walking it. */
enum { FEWEST_KEPT_RELEASES = 2, DEFAULT_KEPT_RELEASES = 10, DEFAULT_KEEP_HELD_DAYS = 14 };

typedef struct catalog_config {
    int64_t keep_releases;
    int64_t keep_held_days;
    int64_t merge_after;     /* zero unless it is set */
    const char *webhook_url; /* NULL or as written: both need variables_expand */
    const char *webhook_secret;
} catalog_config;

/* With the defaults filled in. Texts are in `pool`. */
status catalog_config_read(catalog_config *out, catalog *target, arena *pool, error *err);

/* Gives a manifest that has had no import the configured settings that a release carries. */
status catalog_config_start(manifest *fresh, catalog *target, error *err);

/* The live release's, else the configured ones. The schema is in `pool`. */
status catalog_config_terms(record_terms *out, catalog *target, arena *pool, error *err);

/* STATUS_INVALID if an option says otherwise than the configuration. */
status catalog_config_allows(catalog *target, const catalog_settings *given, error *err);

/* The section's hooks. */
status catalog_config_check(json_object *section, error *err);
status catalog_config_preview(json_object *effects, const section_change *change,
                              const manifest *live, error *err);
status catalog_config_edit(manifest *next, const section_change *change, error *err);

#endif
