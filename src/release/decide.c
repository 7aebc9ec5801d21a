/* Approves or rejects held imports. */
#include "release/import_job.h"
#include "release/publish.h"
#include "release/review.h"
#include "release/source_state.h"
#include "release/sources.h"

static status add_held(import_job *job, const char *name, const char *reviewed, error *err)
{
    json_object *state;
    status result = source_states_find(&state, job->states, name, err);

    if (result != STATUS_OK)
        return result;
    if (json_member_integer(json_member(state, "reconciliation"), "held") > 0)
        return error_set(
            err, STATUS_CONFLICT,
            "what is held of %s is no import but removals; see `aisle status`, and let "
            "them through with `aisle reconcile %s --force`",
            name, name);
    if (json_member(state, "held") == NULL)
        return error_set(err, STATUS_CONFLICT,
                         "no import of %s is held; `aisle review` lists those that are", name);
    if (reviewed != NULL && !slice_is(snapshot_public_id(json_member(state, "held")), reviewed))
        return error_set(
            err, STATUS_CONFLICT,
            "a newer import of %s has replaced the one that was reviewed; review it again", name);
    for (size_t i = 0; i < job->sources.count; i++) {
        if (job->sources.items[i]->state == state)
            return STATUS_OK;
    }
    import_job_add(job, name, INPUT_HELD);
    return STATUS_OK;
}

static status open_with_held(import_job *job, const catalog_address *address,
                             const source_choice *choice, error *err)
{
    status result = import_job_open(job, address, false, err);

    for (size_t i = 0; result == STATUS_OK && i < choice->count; i++)
        result = add_held(job, choice->names[i], choice->snapshot, err);
    if (result != STATUS_OK || choice->count > 0 || !choice->is_all)
        return result;
    json_object_object_foreach (job->states, name, state) {
        if (json_member(state, "held") != NULL)
            import_job_add(job, name, INPUT_HELD);
    }
    return STATUS_OK;
}

status review_approve(json_object **report, const catalog_address *address,
                      const source_choice *choice, const progress *reporter, error *err)
{
    import_job job = {&(import_options){.progress = reporter}, .cause = "approval"};
    status result = open_with_held(&job, address, choice, err);

    *report = NULL;
    if (result == STATUS_OK)
        result = import_job_run(report, &job, err);
    import_job_close(&job);
    return result;
}

static status keep_manifest(manifest *next, void *context, error *err)
{
    (void)next;
    (void)context;
    (void)err;
    return STATUS_OK;
}

static status record_rejections(catalog *target, void *context, error *err)
{
    const import_job *job = context;
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < job->sources.count; i++) {
        json_object *state = job->sources.items[i]->state;
        const sql steps[] = {
            SQL_WITH("DELETE FROM holds WHERE snapshot = ?",
                     sql_string(json_member_string(state, "held"))),
            SQL_WITH("UPDATE sources SET refused = ?, validators = NULL WHERE name = ?",
                     sql_string(json_member_string(state, "held_digest")),
                     sql_string(job->sources.items[i]->name)),
        };

        result = database_execute_all(target->db, steps, COUNT_OF(steps), err);
    }
    return result;
}

status review_reject(json_object **report, const catalog_address *address,
                     const source_choice *choice, error *err)
{
    import_job job = {&(import_options){0}, .cause = "rejection"};
    const release_change change = {keep_manifest, record_rejections, &job, .cause = job.cause};
    manifest live = {0};
    status result;

    *report = NULL;
    if ((result = open_with_held(&job, address, choice, err)) == STATUS_OK &&
        (result = workspace_open(&job.staged, job.target, err)) == STATUS_OK &&
        (result = release_publish(&live, job.target, &job.staged, &change, err)) == STATUS_OK)
        *report = sources_report_new(live.release);
    for (size_t i = 0; result == STATUS_OK && i < job.sources.count; i++) {
        json_object *rejected = json_append_object(json_member(*report, "sources"));

        json_set_string(rejected, "source", job.sources.items[i]->name);
        json_set_string(rejected, "status", "rejected");
    }
    manifest_free(&live);
    import_job_close(&job);
    return result;
}
