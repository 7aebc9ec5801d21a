#include "release/source_state.h"

#include "base/clock.h"
#include "base/spelling.h"
#include "release/guards.h"
#include "release/snapshot_files.h"
#include "store/config.h"

static const char select_states[] =
    "SELECT sources.*,"
    " (SELECT max(highest) FROM offer_counts WHERE source = name AND day >= ?2) AS high,"
    " (SELECT count(*) FROM dead_letters WHERE source = name) AS dead_letters,"
    " live.file AS live, live.offers, live.imported_at, live.digest,"
    " coalesce(copy.file, live.file) AS stored, coalesce(copy.assembly, live.assembly) AS assembly,"
    " live.is_edited OR copy.file IS NOT NULL AS is_edited,"
    " previous.file AS previous, previous.imported_at AS previous_imported_at,"
    " previous.assembly AS previous_assembly,"
    " held.file AS held, held.imported_at AS held_imported_at, held.assembly AS held_assembly,"
    " held.digest AS held_digest, held_at, reasons"
    " FROM sources"
    " LEFT JOIN release_sources ON release = ?1 AND release_sources.source = name"
    " LEFT JOIN snapshots AS live ON live.file = release_sources.snapshot"
    " LEFT JOIN snapshots AS copy ON copy.same_as = live.file"
    " LEFT JOIN snapshots AS previous ON previous.file = " PREVIOUS_SNAPSHOT
    " LEFT JOIN holds ON holds.source = name"
    " LEFT JOIN snapshots AS held ON held.file = holds.snapshot"
    " WHERE NOT is_retired OR name = ?3 ORDER BY name";

status source_states_load(json_object **out, catalog *target, int64_t release, error *err)
{
    return source_states_load_with(out, target, release, NULL, err);
}

status source_states_load_with(json_object **out, catalog *target, int64_t release,
                               const char *retired, error *err)
{
    json_object *rows;
    status result = database_select(
        &rows, target->db,
        SQL_WITH(select_states, sql_integer(release),
                 sql_integer(clock_now() / SECONDS_PER_DAY - GUARD_HIGH_DAYS), sql_string(retired)),
        err);

    *out = json_object_new_object();
    for (size_t i = 0; i < json_length(rows); i++) {
        json_object *row = json_object_array_get_idx(rows, i);

        json_object_object_add(*out, json_member_string(row, "name"), json_object_get(row));
    }
    json_object_put(rows);
    return result;
}

status source_states_find(json_object **out, json_object *states, const char *name, error *err)
{
    spelling_guess guess = {.typed = slice_of(name)};

    if ((*out = json_member(states, name)) != NULL)
        return STATUS_OK;
    json_object_object_foreach (states, other, state) {
        (void)state;
        spelling_consider(&guess, slice_of(other));
    }
    if (guess.best.length > 0)
        return error_set(err, STATUS_NOT_FOUND, "there is no source \"%s\"; did you mean %.*s?",
                         name, SLICE_ARGUMENTS(guess.best));
    return error_set(err, STATUS_NOT_FOUND,
                     "there is no source \"%.*s\"; `aisle sources list` names them",
                     SLICE_ARGUMENTS(slice_excerpt(guess.typed)));
}

file_name source_state_file(json_object *state, const char *column)
{
    file_name name;

    return file_name_parse(&name, json_slice(json_member(state, column))) ? name : (file_name){{0}};
}

/* Unless the source keeps its type, all that its connector knew ends here. */
static status end_following(database *db, const char *name, const char *next_type, error *err)
{
#define ENDING_SOURCE                                                                              \
    " FROM sources WHERE name = ?1 AND NOT is_retired"                                             \
    " AND json_extract(settings, '$.type') != coalesce(?2, '')"
    sql_value source = sql_string(name);
    sql_value type = sql_string(next_type);
    const sql steps[] = {
        SQL_WITH("INSERT OR IGNORE INTO retirements SELECT name, settings,"
                 " (SELECT value FROM checkpoints WHERE source = ?1), ?3" ENDING_SOURCE,
                 source, type, sql_integer(clock_now())),
        SQL_WITH("DELETE FROM checkpoints WHERE source = (SELECT name" ENDING_SOURCE ")", source,
                 type),
        SQL_WITH("DELETE FROM dead_letters WHERE source = (SELECT name" ENDING_SOURCE ")", source,
                 type),
        SQL_WITH("UPDATE sources SET reconciliation = NULL, loaded = NULL"
                 " WHERE name = (SELECT name" ENDING_SOURCE ")",
                 source, type),
    };

    return database_execute_all(db, steps, COUNT_OF(steps), err);
}

status source_settings_write(catalog *target, const char *name, json_object *settings, error *err)
{
    status result = end_following(target->db, name, json_member_string(settings, "type"), err);

    if (result != STATUS_OK)
        return result;

    /* With other settings the same download may give other offers. */
    return database_execute(target->db,
                            SQL_WITH("INSERT INTO sources (name, settings) VALUES (?1, ?2)"
                                     " ON CONFLICT DO UPDATE SET settings = ?2, is_retired = 0,"
                                     " validators = NULL WHERE settings != ?2 OR is_retired",
                                     sql_string(name), sql_json(settings)),
                            err);
}

status source_retire(catalog *target, const char *name, error *err)
{
    const sql steps[] = {
        SQL_WITH("UPDATE sources SET is_retired = 1, error = NULL, refused = NULL,"
                 " letters_dropped = 0 WHERE name = ?",
                 sql_string(name)),
        SQL_WITH("DELETE FROM holds WHERE source = ?", sql_string(name)),
        SQL_WITH("DELETE FROM offer_counts WHERE source = ?", sql_string(name)),
    };
    status result = end_following(target->db, name, NULL, err);

    return result == STATUS_OK ? database_execute_all(target->db, steps, COUNT_OF(steps), err)
                               : result;
}

status source_note_live_changes(database *db, const char *name, error *err)
{
    return database_execute(db,
                            SQL_WITH("UPDATE sources SET written_at = ? WHERE name = ?",
                                     sql_integer(clock_now_in_microseconds()), sql_string(name)),
                            err);
}

status sources_note_change(catalog *target, json_object *changed, const char *author, error *err)
{
    config_edit edit = {.author = author};
    status result = config_revision(&edit.revision, target, err);

    edit.revision++;
    return result == STATUS_OK ? config_write(target, &edit, "sources", changed, err) : result;
}
