/* `catalog.kind`, `catalog.fields` and `catalog.time_zone`, which make a release's schema. */
#ifndef AISLE_RELEASE_SCHEMA_CONFIG_H
#define AISLE_RELEASE_SCHEMA_CONFIG_H

#include "model/item_noun.h"
#include "release/apply.h"

/* From the section `catalog`, which may be NULL. *out lives in `pool`. */
status schema_config_read(field_schema *out, json_object *section, arena *pool, error *err);

/* The same from the stored section. */
status schema_config_load(field_schema *out, catalog *target, arena *pool, error *err);

/* For a catalog that has a release. */
status schema_config_keep_kind(const field_schema *next, bool was_records, error *err);

/* False too if the catalog cannot be read. */
bool schema_config_holds_records(const catalog_address *address);
item_noun schema_config_noun(const catalog_address *address);

/* Whether the catalog's other sections, as the document would leave them, go with its schema. */
status schema_config_check_sections(json_object *document, const catalog_address *address,
                                    error *err);

#endif
