#include "release/import_record.h"

#include "base/clock.h"
#include "events/event_expiry.h"
#include "navigation/sample_pages.h"
#include "release/sample_pricing.h"
#include "release/sample_search.h"
#include "release/source_state.h"

static bool was_read(const import_source *source)
{
    return source->input == INPUT_FEED && !source->is_not_modified;
}

/* A feed with the same offers is worth keeping only if it may differ in what they do not show:
 * rows that were rejected, and values that rules or supplements have replaced. */
static bool is_kept(const import_source *source)
{
    if (source->outcome == OUTCOME_UNCHANGED)
        return was_read(source) &&
               (source->is_edited || json_member_integer(source->state, "is_edited") != 0);
    return source->outcome != OUTCOME_FAILED;
}

void import_discard_unkept(import_source *source, const import_job *job)
{
    import_remove_downloads(source, job->staged.folder);
    if (!source->is_new_snapshot || is_kept(source))
        return;

    char *path = string_format("%s/%s", job->staged.folder, source->snapshot.text);

    files_remove(path);
    free(path);
    source->is_new_snapshot = false;
}

static status record_snapshot(database *db, const import_source *source, error *err)
{
    bool is_copy = source->outcome == OUTCOME_UNCHANGED;
    sql_value same_as = sql_string(is_copy ? json_member_string(source->state, "live") : NULL);

    if (source->is_new_snapshot)
        return database_execute(
            db,
            SQL_WITH("INSERT OR REPLACE INTO snapshots (file, source, offers, imported_at, digest,"
                     " assembly, is_edited, same_as, difference) SELECT ?1, ?2, ?3, ?4, ?5, ?6, "
                     "?7, ?8, ?9"
                     " WHERE ?8 IS NULL OR ?8 IN (SELECT file FROM snapshots WHERE file = ?8)",
                     sql_string(source->snapshot.text), sql_string(source->name),
                     sql_integer(json_member_integer(source->difference, "after")),
                     sql_integer(source->imported_at), sql_string(source->digest.digits),
                     sql_string(source->assembly.digits), sql_integer(source->is_edited), same_as,
                     sql_json(source->difference)),
            err);
    if (!is_copy)
        return STATUS_OK;
    return database_execute(
        db,
        SQL_WITH("UPDATE snapshots SET assembly = ?, is_edited = is_edited OR ? WHERE file = ?",
                 sql_string(source->assembly.digits), sql_integer(source->is_edited),
                 sql_string(json_member_string(source->state, "stored"))),
        err);
}

/* A hold gives way to its own import or a later one, but not to an earlier one that is rebuilt. */
static status record_hold(database *db, const import_source *source, error *err)
{
    const sql steps[] = {
        SQL_WITH("DELETE FROM holds WHERE source = ? AND"
                 " (SELECT imported_at FROM snapshots WHERE file = snapshot) <= ?",
                 sql_string(source->name), sql_integer(source->imported_at)),
        SQL_WITH("INSERT OR IGNORE INTO holds VALUES (?, ?, ?, ?)", sql_string(source->name),
                 sql_string(source->snapshot.text), sql_json(source->reasons),
                 sql_integer(clock_now())),
    };

    if (source->outcome == OUTCOME_HELD && !source->is_new_snapshot)
        return STATUS_OK;
    return database_execute_all(db, steps, source->outcome == OUTCOME_HELD ? 2 : 1, err);
}

/* Once a person has let a drop through, it is the new normal. */
static status record_count(database *db, const import_source *source, bool is_accepted, error *err)
{
    int64_t after = json_member_integer(source->difference, "after");
    int64_t before = is_accepted ? 0 : json_member_integer(source->difference, "before");
    const sql steps[] = {
        SQL_WITH("DELETE FROM offer_counts WHERE source = ? AND ?", sql_string(source->name),
                 sql_integer(is_accepted)),
        SQL_WITH("INSERT INTO offer_counts VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET highest = "
                 "max(highest, ?3)",
                 sql_string(source->name), sql_integer(clock_now() / SECONDS_PER_DAY),
                 sql_integer(MAXIMUM(before, after))),
    };

    return database_execute_all(db, steps, COUNT_OF(steps), err);
}

static status record_state(database *db, const import_source *source, error *err)
{
    bool is_live = source->outcome == OUTCOME_RELEASED || source->outcome == OUTCOME_UNCHANGED;
    sql_value name = sql_string(source->name);
    sql_value now = sql_integer(clock_now());
    sql_value failure = sql_string(source->failure);

    switch (source->input) {
    case INPUT_FEED:
        return database_execute(
            db,
            SQL_WITH("UPDATE sources SET checked_at = ?2, error = ?3, tried = iif(?4, NULL, tried),"
                     " confirmed_at = iif(?4, ?2, confirmed_at), validators = iif(?5, ?6, "
                     "validators) WHERE name = ?1",
                     name, now, failure, sql_integer(is_live),
                     sql_integer(was_read(source) && source->failure == NULL),
                     sql_json(source->validators)),
            err);
    case INPUT_LIVE:
        return database_execute(
            db,
            SQL_WITH("UPDATE sources SET tried = ?2, error = coalesce(?3, error),"
                     " written_at = iif(is_retired AND ?4 AND name NOT IN (SELECT source FROM "
                     "snapshots), NULL, written_at) WHERE name = ?1",
                     name, sql_string(is_live ? NULL : source->assembly.digits), failure,
                     sql_integer(source->outcome == OUTCOME_REMOVED)),
            err);
    default:
        return database_execute(
            db,
            SQL_WITH(
                "UPDATE sources SET confirmed_at = ?2, refused = ?3, tried = NULL, is_retired = 0"
                " WHERE name = ?1 AND ?4",
                name, now,
                sql_string(source->input == INPUT_PREVIOUS
                               ? json_member_string(source->state, "digest")
                               : NULL),
                sql_integer(is_live)),
            err);
    }
}

/* The approval is of what was reviewed. */
static status check_still_held(database *db, const import_source *source, error *err)
{
    json_object *row;
    status result =
        database_select_one(&row, db,
                            SQL_WITH("SELECT 1 AS found FROM holds WHERE snapshot = ?",
                                     sql_string(json_member_string(source->state, "held"))),
                            err);

    if (result == STATUS_OK && row == NULL)
        result = error_set(err, STATUS_CONFLICT,
                           "a newer import of %s has just arrived; review that", source->name);
    json_object_put(row);
    return result;
}

static status record_source(const import_job *job, const import_source *source, error *err)
{
    database *db = job->target->db;
    bool is_live = source->outcome == OUTCOME_RELEASED || source->outcome == OUTCOME_UNCHANGED;
    bool is_accepted =
        source->input == INPUT_HELD || source->input == INPUT_PREVIOUS || job->options->force;
    status result = source->input == INPUT_HELD ? check_still_held(db, source, err) : STATUS_OK;

    if (result == STATUS_OK)
        result = record_state(db, source, err);
    if (result == STATUS_OK && (is_live || source->outcome == OUTCOME_HELD) &&
        (result = record_snapshot(db, source, err)) == STATUS_OK)
        result = record_hold(db, source, err);
    if (result == STATUS_OK && is_live)
        result = record_count(db, source, is_accepted, err);
    return result;
}

static status remember_settings(const import_job *job, error *err)
{
    json_object *changed = json_object_new_object();
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < job->sources.count; i++) {
        const import_source *source = job->sources.items[i];

        if (source->input != INPUT_FEED || source->outcome == OUTCOME_FAILED ||
            json_object_equal(source->settings, json_member(source->state, "settings")))
            continue;
        json_object_object_add(changed, source->name, json_object_get(source->settings));
        result = source_settings_write(job->target, source->name, source->settings, err);
    }
    if (result == STATUS_OK && json_object_object_length(changed) > 0)
        result = sources_note_change(job->target, changed, "import", err);
    json_object_put(changed);
    return result;
}

/* Events have a database of their own, so they go last: no rollback brings them back. */
static status forget_sample(catalog *target, error *err)
{
    const sql steps[] = {
        SQL("DELETE FROM sources WHERE name IN (SELECT source FROM release_sources)"),
        SQL("DELETE FROM releases"),
        SQL("DELETE FROM offer_counts"),
        SQL("DELETE FROM holds"),
        SQL("DELETE FROM snapshots"),
    };
    status result;

    if ((result = database_execute_all(target->db, steps, COUNT_OF(steps), err)) != STATUS_OK ||
        (result = sample_pricing_drop(target, err)) != STATUS_OK ||
        (result = sample_search_drop(target, err)) != STATUS_OK ||
        (result = sample_pages_drop(target, err)) != STATUS_OK)
        return result;
    return events_withdraw(target, SAMPLE_EVENT_PREFIX, err);
}

status import_record(const import_job *job, error *err)
{
    status result = job->replaces_sample ? forget_sample(job->target, err) : STATUS_OK;

    if (result == STATUS_OK)
        result = remember_settings(job, err);
    for (size_t i = 0; result == STATUS_OK && i < job->sources.count; i++) {
        if (!job->sources.items[i]->is_misnamed &&
            !import_is_failed_upload(job, job->sources.items[i]))
            result = record_source(job, job->sources.items[i], err);
    }
    return result;
}
