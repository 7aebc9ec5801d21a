#include "release/review.h"

#include "base/json_members.h"
#include "feed/rejected_rows.h"
#include "release/import_job.h"
#include "release/source_state.h"
#include "release/sources.h"

enum { SHOWN_REJECTED_ROWS = 5 };

static const import_options no_options;

static status open_latest(offer_set **out, const import_job *job, json_object *state, error *err)
{
    const char *column = json_member(state, "held") != NULL ? "held" : "stored";

    *out = NULL;
    if (json_member(state, column) == NULL)
        return STATUS_OK;
    return import_job_open_snapshot(out, job, source_state_file(state, column), err);
}

static status add_findings(json_object *out, const offer_set *latest, error *err)
{
    json_object *staged = NULL;
    json_object *rows = NULL;
    status result;

    if ((result = stage_report_read(&staged, latest, err)) == STATUS_OK &&
        (result = rejected_rows_read(&rows, latest, err)) == STATUS_OK) {
        if (json_length(rows) > SHOWN_REJECTED_ROWS)
            json_object_array_del_idx(rows, SHOWN_REJECTED_ROWS,
                                      json_length(rows) - SHOWN_REJECTED_ROWS);
        json_set_integer(out, "rejected", json_member_integer(staged, "rejected"));
        json_object_object_add(out, "rejected_rows", json_object_get(rows));
        json_share_member(out, staged, "messages");
    }
    json_object_put(staged);
    json_object_put(rows);
    return result;
}

static status add_source(json_object *list, const import_job *job, json_object *state, error *err)
{
    json_object *out = source_describe(state, job->target);
    bool is_held = json_member(state, "held") != NULL;
    offer_set *latest = NULL;
    json_object *row;

    json_object_array_add(list, out);

    /* Yesterday's changes would only distract from today's failure. */
    if (!is_held && json_member(state, "error") != NULL)
        return STATUS_OK;

    status result = database_select_one(
        &row, job->target->db,
        SQL_WITH("SELECT difference FROM snapshots WHERE file = ?",
                 sql_string(json_member_string(state, is_held ? "held" : "live"))),
        err);

    json_share_member(out, row, "difference");
    json_object_put(row);
    if (result == STATUS_OK && (result = open_latest(&latest, job, state, err)) == STATUS_OK &&
        latest != NULL)
        result = add_findings(out, latest, err);
    offer_set_release(latest);
    return result;
}

/* Held sources first, then failed ones, then the rest. */
static int urgency_of(json_object *state, const catalog *target)
{
    json_object *described = source_describe(state, target);
    int urgency = slice_is(json_slice(json_member(described, "status")), "held")
                      ? 2
                      : json_member(described, "error") != NULL;

    json_object_put(described);
    return urgency;
}

static status add_sources(json_object *list, const import_job *job, const source_choice *choice,
                          error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < choice->count; i++) {
        json_object *state;

        if ((result = source_states_find(&state, job->states, choice->names[i], err)) == STATUS_OK)
            result = add_source(list, job, state, err);
    }
    /* Judged once, since a live source's state may change between the rounds. */
    json_object_object_foreach (job->states, judged, its_state) {
        (void)judged;
        json_set_integer(its_state, "urgency", urgency_of(its_state, job->target));
    }
    for (int urgency = 2; choice->count == 0 && urgency >= !choice->is_all; urgency--) {
        json_object_object_foreach (job->states, name, state) {
            (void)name;
            if (result == STATUS_OK && json_member_integer(state, "urgency") == urgency)
                result = add_source(list, job, state, err);
        }
    }
    return result;
}

/* Holds the files in place until the caller releases the lock. */
static status open_for_reading(import_job *job, folder_lock *lock, const catalog_address *address,
                               error *err)
{
    status result = import_job_open(job, address, false, err);

    *lock = (folder_lock){0};
    if (result != STATUS_OK ||
        (result = catalog_lock_files(lock, job->target, LOCK_SHARED, err)) != STATUS_OK ||
        (result = manifest_live_release(&job->base.release, job->target, err)) != STATUS_OK)
        return result;
    json_object_put(job->states);
    result = source_states_load(&job->states, job->target, job->base.release, err);
    return result == STATUS_OK && job->base.release > 0
               ? source_states_count_now(job->states, job->target, err)
               : result;
}

status review_run(json_object **report, const catalog_address *address, const source_choice *choice,
                  error *err)
{
    import_job job = {.options = &no_options};
    folder_lock lock;
    status result = open_for_reading(&job, &lock, address, err);
    json_object *made = sources_report_new(job.base.release);

    if (result == STATUS_OK)
        result = add_sources(json_member(made, "sources"), &job, choice, err);
    *report = result == STATUS_OK ? json_object_get(made) : NULL;
    json_object_put(made);
    folder_lock_release(&lock);
    import_job_close(&job);
    return result;
}

status review_rejected_rows(json_object **rows, const catalog_address *address, const char *source,
                            error *err)
{
    import_job job = {.options = &no_options};
    offer_set *latest = NULL;
    json_object *state;
    folder_lock lock;
    status result;

    *rows = NULL;
    if ((result = open_for_reading(&job, &lock, address, err)) == STATUS_OK &&
        (result = source_states_find(&state, job.states, source, err)) == STATUS_OK &&
        (result = open_latest(&latest, &job, state, err)) == STATUS_OK) {
        if (latest != NULL)
            result = rejected_rows_read(rows, latest, err);
        else
            *rows = json_object_new_array();
    }
    offer_set_release(latest);
    folder_lock_release(&lock);
    import_job_close(&job);
    return result;
}
