/* A catalog's sources as people see and manage them. The caller puts each *report, which is NULL
 * after a failure. */
#ifndef AISLE_RELEASE_SOURCES_H
#define AISLE_RELEASE_SOURCES_H

#include "release/apply.h"

/* {"release", "sources": [{"source", "role": "offers|supplement",
 *   "status": "live|held|failed|expired|absent", "offers": those that are live, "from": [...],
 *   "schedule", "imported_at", "checked_at", "expires_at", "error",
 *   and if it is held: "snapshot", "held_at", "reasons": [{"guard", "message"}],
 *   and if it has a connector: "type", "dead_letters", "dead_letters_dropped" and those of
 *   live_state_describe}]} */
status sources_list(json_object **report, const catalog_address *address, error *err);

/* One of those, from a row of source_states_load. */
json_object *source_describe(json_object *state, const catalog *target);

void sources_describe_all(json_object *list, json_object *states, const catalog *target);

/* Corrects the `offers` of those that have had live changes: by that view, or by the live one. */
struct view;
void source_states_count(json_object *states, const struct view *now);
status source_states_count_now(json_object *states, catalog *target, error *err);

/* {"release", "sources": []} */
json_object *sources_report_new(int64_t release);

/* What callers know a snapshot by, from its file's name. */
slice snapshot_public_id(json_object *file);

/* Retires the source and withdraws its offers. *report is that of import_run. */
status sources_remove(json_object **report, const catalog_address *address, const char *name,
                      const char *author, error *err);

/* The hooks of the section `sources`. */
status sources_section_check(json_object *section, error *err);
status sources_section_check_live(json_object *section, live_source_check check, error *err);
status sources_section_read(json_object **out, catalog *target, error *err);
status sources_section_preview(json_object *effects, const section_change *change,
                               const manifest *live, error *err);
status sources_section_record(const section_change *change, error *err);

/* Makes the relative paths of a document's sources start at `folder`. */
void sources_section_anchor(json_object *document, const char *folder);

/* The same for one path, a list of them, or NULL. */
void config_anchor_paths(json_object *paths, const char *folder);

#endif
