#include "base/clock.h"
#include "events/popularity_tally.h"
#include "model/moment.h"
#include "release/popularity.h"
#include "search/parameter.h"
#include "store/workspace.h"

typedef struct update_job {
    catalog *target;
    tally_options asked;
    popularity_tally tally;
    bool has_changed;
} update_job;

/* A time without an offset is in UTC. */
static status read_moment(int64_t *out, const char *typed, error *err)
{
    moment at = moment_make(clock_now(), MOMENT_INSTANT);

    if (typed != NULL && !moment_parse(&at, slice_trim(slice_of(typed))))
        return parameter_error(
            err, "at", "at is a time such as 2027-06-01 or 2027-06-01T09:00:00Z, not \"%.*s\"",
            SLICE_ARGUMENTS(slice_excerpt(slice_of(typed))));
    *out = moment_seconds(at);
    return STATUS_OK;
}

static bool is_stored(const update_job *job, json_object *latest)
{
    if ((uint64_t)json_member_integer(latest, "digest") != job->tally.digest)
        return false;

    popularity_scores *scores;
    error damage;
    bool is_sound =
        popularity_scores_open(&scores, job->target, json_member_integer(latest, "number"),
                               &damage) == STATUS_OK &&
        (scores == NULL ||
         container_check_sections(&scores->file, &popularity_scores_kind, &damage) == STATUS_OK);

    popularity_scores_release(scores);
    return is_sound;
}

static status store_file(file_name *out, const update_job *job, error *err)
{
    workspace staged = {0};
    status result = workspace_open(&staged, job->target, err);

    *out = file_name_random(POPULARITY_ENDING);
    if (result == STATUS_OK) {
        char *path = string_format("%s/%s", staged.folder, out->text);

        result = popularity_tally_write(path, &job->tally, err);
        free(path);
    }
    if (result == STATUS_OK && (result = files_sync_all(staged.folder, err)) == STATUS_OK)
        result = workspace_move_in(&staged, job->target, err);
    workspace_close(&staged);
    return result;
}

/* The one before is kept for the cursors of other processes. */
static status record(const update_job *job, const char *file, error *err)
{
    const sql statements[] = {
        SQL_WITH("INSERT INTO popularity_versions (file, digest) SELECT ?, ? WHERE ?",
                 sql_string(file), sql_integer((int64_t)job->tally.digest),
                 sql_integer(job->has_changed)),
        SQL_WITH("UPDATE popularity_versions SET computed_for = ?, checked_at = ?, settings = ?"
                 " WHERE number = (SELECT max(number) FROM popularity_versions)",
                 sql_integer(job->asked.at), sql_integer(clock_now()),
                 sql_json(job->asked.settings)),
        SQL("DELETE FROM popularity_versions"
            " WHERE number < (SELECT max(number) - 1 FROM popularity_versions)"),
    };
    database *db = job->target->db;
    status result = database_begin(db, err);

    if (result != STATUS_OK)
        return result;
    return database_end(db, database_execute_all(db, statements, COUNT_OF(statements), err), err);
}

/* With the commit lock held. */
static status commit(update_job *job, error *err)
{
    popularity_state state;
    file_name name = {0};
    error ignored;
    status result = popularity_state_read(&state, job->target, err);

    job->has_changed = result == STATUS_OK && !is_stored(job, state.latest);
    if (job->has_changed && job->tally.digest != 0)
        result = store_file(&name, job, err);
    if (result == STATUS_OK && (job->has_changed || state.latest != NULL))
        result = record(job, job->tally.digest != 0 ? name.text : NULL, err);
    if (job->has_changed)
        (void)catalog_sweep(job->target, &ignored); /* the next one removes what this leaves */
    popularity_state_close(&state);
    return result;
}

static status run(update_job *job, error *err)
{
    popularity_state state;
    folder_lock commits = {0};
    status result = popularity_state_read(&state, job->target, err);

    job->asked.settings = state.settings;
    if (result == STATUS_OK && popularity_state_is_enabled(&state))
        result = popularity_tally_events(&job->tally, job->target, &job->asked, err);
    if (result == STATUS_OK &&
        (result = catalog_lock_commits(&commits, job->target, err)) == STATUS_OK)
        result = commit(job, err);
    folder_lock_release(&commits);
    popularity_tally_free(&job->tally);
    popularity_state_close(&state);
    return result;
}

status popularity_update(json_object **report, const catalog_address *address,
                         const popularity_update_options *options, error *err)
{
    update_job job = {.asked.cancelled = options->cancelled};
    status result;

    *report = NULL;
    if ((result = read_moment(&job.asked.at, options->at, err)) == STATUS_OK &&
        (result = catalog_open(&job.target, address->data_folder, slice_of(address->name),
                               CATALOG_EXISTING, err)) == STATUS_OK)
        result = run(&job, err);
    catalog_close(job.target);
    if (result == STATUS_OK &&
        (result = popularity_show(report, address, options->limit, err)) == STATUS_OK)
        json_set_boolean(*report, "changed", job.has_changed);
    return result;
}
