#include "base/clock.h"
#include "release/history.h"
#include "release/import_job.h"
#include "release/publish.h"
#include "release/source_state.h"
#include "release/sources.h"

#include <inttypes.h>

typedef struct rollback_job {
    int64_t live;
    manifest wanted;
    json_object *changed; /* rows of the sources that differ between the two */
} rollback_job;

static const char select_changed[] =
    "SELECT name AS source, iif(old.snapshot IS NULL, 'removed', 'released') AS status,"
    " coalesce((SELECT offers FROM snapshots WHERE file = old.snapshot), 0) AS offers FROM sources"
    " LEFT JOIN release_sources AS new ON new.release = ?1 AND new.source = name"
    " LEFT JOIN release_sources AS old ON old.release = ?2 AND old.source = name"
    " WHERE old.snapshot IS NOT new.snapshot ORDER BY name";

static status load_kept(manifest *out, catalog *target, int64_t release, error *err)
{
    status result = release > 0 ? manifest_load(out, target, release, err) : STATUS_OK;

    if (result != STATUS_OK || out->release > 0)
        return result;
    if (release <= 0)
        return error_set(err, STATUS_CONFLICT, "there is no earlier release to go back to");
    return error_set(err, STATUS_NOT_FOUND,
                     "release %" PRId64 " is not kept; `aisle releases` lists those that are",
                     release);
}

static bool has_same_snapshots(const manifest *left, const manifest *right)
{
    return manifest_sources_equal(&left->sources, &right->sources) &&
           manifest_sources_equal(&left->supplements, &right->supplements);
}

/* A second rollback goes further back, rather than undoing the first. A release that only indexed
 * the same offers again is no step. */
static status load_one_step_back(manifest *out, catalog *target, const manifest *live, error *err)
{
    int64_t release = live->restores > 0 ? live->restores : live->release;
    status result;

    while ((result = load_kept(out, target, release - 1, err)) == STATUS_OK &&
           has_same_snapshots(out, live)) {
        /* To step over it would undo some other source's import instead. */
        if (live->restores == 0 && !manifest_sources_equal(&out->removed, &live->removed))
            return error_set(
                err, STATUS_CONFLICT,
                "a source that had no feed was removed after release %" PRId64
                ", and its offers cannot be brought back; to go further back, name a release",
                out->release);
        release = out->restores > 0 ? out->restores : out->release;
        manifest_free(out);
    }
    return result;
}

static status edit_manifest(manifest *next, void *context, error *err)
{
    const rollback_job *job = context;
    const manifest *wanted = &job->wanted;

    if (next->release != job->live)
        return error_set(err, STATUS_CONFLICT,
                         "release %" PRId64 " has just gone live; look at it, and roll back again",
                         next->release);
    next->restores = wanted->release;
    next->sources.count = 0;
    next->supplements.count = 0;
    for (size_t i = 0; i < wanted->sources.count; i++)
        manifest_set(next, wanted->sources.items[i], false);
    for (size_t i = 0; i < wanted->supplements.count; i++)
        manifest_set(next, wanted->supplements.items[i], true);
    return STATUS_OK;
}

/* What was rolled back is held if it comes again, and what came back is not rebuilt at once. */
static status record_rollback(catalog *target, void *context, error *err)
{
    const rollback_job *job = context;
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < json_length(job->changed); i++) {
        sql_value name =
            sql_string(json_member_string(json_object_array_get_idx(job->changed, i), "source"));
        const sql steps[] = {
            SQL_WITH(
                "UPDATE sources SET is_retired = 0, confirmed_at = ?2, (refused, tried) ="
                " (SELECT digest, assembly FROM release_sources JOIN snapshots ON file = snapshot"
                "  WHERE release = ?3 AND release_sources.source = name) WHERE name = ?1",
                name, sql_integer(clock_now()), sql_integer(job->live)),
            SQL_WITH("DELETE FROM offer_counts WHERE source = ?", name),
        };

        result = database_execute_all(target->db, steps, COUNT_OF(steps), err);
    }
    return result;
}

static status roll_back_all(json_object **report, import_job *opened,
                            const rollback_options *options, error *err)
{
    rollback_job job = {.live = opened->base.release};
    const release_change change = {edit_manifest, record_rollback, &job, opened->cause,
                                   .progress = options->progress};
    catalog *target = opened->target;
    manifest live = {0};
    status result = options->release > 0
                        ? load_kept(&job.wanted, target, options->release, err)
                        : load_one_step_back(&job.wanted, target, &opened->base, err);

    if (result == STATUS_OK &&
        (result = database_select(
             &job.changed, target->db,
             SQL_WITH(select_changed, sql_integer(job.live), sql_integer(job.wanted.release)),
             err)) == STATUS_OK &&
        (result = workspace_open(&opened->staged, target, err)) == STATUS_OK &&
        (result = release_publish(&live, target, &opened->staged, &change, err)) == STATUS_OK) {
        *report = sources_report_new(live.release);
        json_object_object_add(*report, "sources", json_object_get(job.changed));
        json_set_integer(*report, "restores", job.wanted.release);
    }
    json_object_put(job.changed);
    manifest_free(&job.wanted);
    manifest_free(&live);
    return result;
}

/* Makes the source's snapshot in that release its previous one. */
static status choose_previous(json_object *state, catalog *target, int64_t release, error *err)
{
    manifest kept = {0};
    json_object *row = NULL;
    status result = load_kept(&kept, target, release, err);
    const file_name *found = manifest_snapshot(&kept, json_slice(json_member(state, "name")));

    if (result == STATUS_OK)
        result = database_select_one(&row, target->db,
                                     SQL_WITH("SELECT * FROM snapshots WHERE file = ?",
                                              sql_string(found != NULL ? found->text : NULL)),
                                     err);
    json_set_string(state, "previous", json_member_string(row, "file"));
    json_set_string(state, "previous_assembly", json_member_string(row, "assembly"));
    json_set_integer(state, "previous_imported_at", json_member_integer(row, "imported_at"));
    json_object_put(row);
    manifest_free(&kept);
    return result;
}

static status roll_back_source(json_object **report, import_job *job,
                               const rollback_options *options, error *err)
{
    json_object *state;
    status result;

    json_object_put(job->states);
    if ((result = source_states_load_with(&job->states, job->target, job->base.release,
                                          options->source, err)) != STATUS_OK ||
        (result = source_states_find(&state, job->states, options->source, err)) != STATUS_OK)
        return result;
    if (options->release > 0)
        result = choose_previous(state, job->target, options->release, err);
    if (result != STATUS_OK)
        return result;
    if (json_member(state, "previous") == NULL)
        return error_set(
            err, STATUS_CONFLICT,
            "%s has no such earlier import; to withdraw its offers, run `aisle sources remove %s`",
            options->source, options->source);
    import_job_add(job, options->source, INPUT_PREVIOUS);
    if ((result = import_job_run(report, job, err)) == STATUS_OK)
        json_object_object_add(*report, "restores", NULL);
    return result;
}

status history_rollback(json_object **report, const catalog_address *address,
                        const rollback_options *options, error *err)
{
    import_job job = {&(import_options){.progress = options->progress}, .cause = "rollback"};
    status result = import_job_open(&job, address, false, err);

    *report = NULL;
    if (result == STATUS_OK)
        result = options->source != NULL ? roll_back_source(report, &job, options, err)
                                         : roll_back_all(report, &job, options, err);
    import_job_close(&job);
    return result;
}
