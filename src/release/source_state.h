/* All that is known of each source, as rows of JSON. */
#ifndef AISLE_RELEASE_SOURCE_STATE_H
#define AISLE_RELEASE_SOURCE_STATE_H

#include "store/catalog.h"

/* An object with a row for each source that is not retired, in order of name. The caller puts it.
 * A row has the columns of the table `sources`, and these, each null where there is no such thing:
 *
 *   high                             the most offers that it had lately
 *   dead_letters                     how many there are
 *   live, offers, imported_at, digest     of its snapshot in that release
 *   stored, assembly, is_edited           of the latest snapshot with those offers
 *   previous, previous_imported_at, previous_assembly     of the import that was released before
 *   held, held_imported_at, held_assembly, held_digest, held_at, reasons */
status source_states_load(json_object **out, catalog *target, int64_t release, error *err);

/* The same, and that source even if it is retired. */
status source_states_load_with(json_object **out, catalog *target, int64_t release,
                               const char *retired, error *err);

/* STATUS_NOT_FOUND names the nearest source. *out is borrowed. */
status source_states_find(json_object **out, json_object *states, const char *name, error *err);

/* The snapshot that a column names. Empty if it is null. */
file_name source_state_file(json_object *state, const char *column);

/* Within a transaction: adds the source, or brings it back, or changes its settings. */
status source_settings_write(catalog *target, const char *name, json_object *settings, error *err);

/* Within a transaction. Its offers go with the next import_settle. */
status source_retire(catalog *target, const char *name, error *err);

/* Within the transaction that commits them. */
status source_note_live_changes(database *db, const char *name, error *err);

/* Within a transaction: gives the configuration a new revision, for sources that a command other
 * than `apply` has changed. */
status sources_note_change(catalog *target, json_object *changed, const char *author, error *err);

#endif
