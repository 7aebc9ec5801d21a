#include "release/import_job.h"

#include "base/clock.h"
#include "release/catalog_config.h"
#include "release/privacy_config.h"
#include "release/snapshot_files.h"
#include "release/source_config.h"
#include "release/source_state.h"

static const char catching_up[] = "supplement";

status import_start_manifest(manifest *next, import_job *job, error *err)
{
    int64_t release = next->release;

    if (job->options->is_sample && release > 0 && !next->is_sample)
        return error_set(err, STATUS_CONFLICT, "the catalog has offers of its own");
    job->replaces_sample &= next->is_sample;
    if (job->replaces_sample) {
        manifest_free(next);
        next->release = release;
    }
    if (next->language != NULL)
        return STATUS_OK;
    if (!job->options->is_sample)
        return catalog_config_start(next, job->target, err);

    const section_change of_sample = {.after = job->options->sample_section};
    status result = catalog_config_edit(next, &of_sample, err);

    return result == STATUS_OK ? privacy_config_start(next, job->target, err) : result;
}

const char *import_grouping(const import_job *job, const manifest *base)
{
    const char *kept = base->products_by != NULL ? base->products_by : PRODUCTS_BY_DEFAULT;

    return job->given.products_by != NULL ? job->given.products_by : kept;
}

status import_job_open(import_job *job, const catalog_address *address, bool reads_feeds,
                       error *err)
{
    const import_options *options = job->options;
    bool means_known_source = options->source != NULL && options->path_count == 0;
    manifest *base = &job->base;
    status result;

    job->address = address;
    job->given = (catalog_settings){options->language, options->products_by};
    if ((result = catalog_settings_check(&job->given, &job->pool, err)) != STATUS_OK ||
        (result =
             catalog_open(&job->target, address->data_folder, slice_of(address->name),
                          reads_feeds && !means_known_source ? CATALOG_CREATE : CATALOG_EXISTING,
                          err)) != STATUS_OK ||
        (!options->is_sample &&
         (result = catalog_config_allows(job->target, &job->given, err)) != STATUS_OK) ||
        (result = manifest_load(base, job->target, MANIFEST_LIVE, err)) != STATUS_OK ||
        (result = source_states_load(&job->states, job->target, base->release, err)) != STATUS_OK)
        return result;
    job->replaces_sample = reads_feeds && base->is_sample && !options->amends_sample;
    for (size_t i = 0; job->replaces_sample && i < base->sources.count; i++)
        json_object_object_del(job->states, base->sources.items[i].name.data);
    if ((result = import_start_manifest(base, job, err)) != STATUS_OK)
        return result;
    return product_grouping_parse(&job->grouping, slice_of(import_grouping(job, base)), err);
}

static void free_source(import_source *source)
{
    json_object *owned[] = {source->settings,   source->locations,    source->files,
                            source->validators, source->report,       source->difference,
                            source->reasons,    source->first_offers, source->preview};

    for (size_t i = 0; i < COUNT_OF(owned); i++)
        json_object_put(owned[i]);
    free(source->name);
    free(source->failure);
    free(source->notice);
    free(source);
}

void import_job_close(import_job *job)
{
    for (size_t i = 0; i < job->sources.count; i++)
        free_source(job->sources.items[i]);
    for (size_t i = 0; i < job->supplements.count; i++)
        offer_set_release(job->supplements.items[i].rows);
    free(job->sources.items);
    free(job->supplements.items);
    json_object_put(job->states);
    workspace_close(&job->staged);
    manifest_free(&job->base);
    catalog_close(job->target);
    arena_free(&job->pool);
}

import_source *import_job_add(import_job *job, const char *name, import_input input)
{
    import_source *source = NEW(import_source);

    source->name = memory_copy_string(name);
    source->input = input;
    source->state = json_member(job->states, name);
    source->settings = json_object_new_object();
    source->reasons = json_object_new_array();
    source_config_merge(source->settings, json_member(source->state, "settings"));
    VECTOR_PUSH(&job->sources, source);
    return source;
}

void import_source_fail(import_source *source, const error *err)
{
    source->outcome = OUTCOME_FAILED;
    source->failure = memory_copy_string(err->message);
}

status import_job_open_snapshot(offer_set **out, const import_job *job, file_name name, error *err)
{
    return snapshot_files_open(out, &job->staged, job->target, name, err);
}

/* By name: the outcome of each source that the job has dealt with. */
static json_object *outcomes_of(const import_job *job)
{
    json_object *outcomes = json_object_new_object();

    for (size_t i = 0; i < job->sources.count; i++)
        json_set_integer(outcomes, job->sources.items[i]->name, job->sources.items[i]->outcome);
    return outcomes;
}

static bool has_expired(json_object *state)
{
    int64_t lifetime = source_config_lifetime(json_member(state, "settings"));

    return lifetime > 0 && json_member_integer(state, "confirmed_at") + lifetime <= clock_now();
}

static bool is_stale(const import_job *job, json_object *state)
{
    hash_text wanted =
        import_assembly(job, json_member_string(state, "name"), json_member(state, "settings"));
    const char *tried = json_member_string(state, "tried");

    /* What was held or failed is not tried twice, and its hold ends if the change is taken back. */
    return !slice_is(slice_of(tried != NULL ? tried : json_member_string(state, "assembly")),
                     wanted.digits);
}

static void add_withdrawal(import_job *job, const manifest_source *live, import_outcome outcome)
{
    import_source *source = import_job_add(job, live->name.data, INPUT_LIVE);
    offer_set *gone = NULL;
    error ignored;

    source->outcome = outcome;
    source->difference = json_object_new_object();

    /* A damaged snapshot is withdrawn all the same. */
    if (import_job_open_snapshot(&gone, job, live->snapshot, &ignored) == STATUS_OK)
        json_set_integer(source->difference, "removed",
                         (int64_t)snapshot_count(offer_set_snapshot(gone)));
    offer_set_release(gone);
}

/* Looks after the live sources that the job has not just brought up to date. */
static void add_follow_ups(import_job *job, const manifest_sources *live)
{
    json_object *outcomes = outcomes_of(job);

    for (size_t i = 0; i < live->count; i++) {
        const char *name = live->items[i].name.data;
        json_object *state = json_member(job->states, name);
        int64_t outcome = json_member_integer(outcomes, name);

        if (outcome == OUTCOME_RELEASED)
            continue;
        if (state == NULL)
            add_withdrawal(job, &live->items[i], OUTCOME_REMOVED);
        else if (outcome != OUTCOME_UNCHANGED && has_expired(state))
            add_withdrawal(job, &live->items[i], OUTCOME_EXPIRED);
        else if (outcome != OUTCOME_UNCHANGED && is_stale(job, state))
            import_job_add(job, name, INPUT_LIVE);
    }
    json_object_put(outcomes);
}

/* Retired sources that have live changes, and no snapshot by which they would be found. */
static status add_unlisted_withdrawals(import_job *job, error *err)
{
    json_object *outcomes = outcomes_of(job);
    json_object *rows;
    status result = database_select(
        &rows, job->target->db,
        SQL("SELECT name, written_at FROM sources WHERE is_retired AND written_at IS NOT NULL"),
        err);

    for (size_t i = 0; i < json_length(rows); i++) {
        json_object *row = json_object_array_get_idx(rows, i);
        const char *name = json_member_string(row, "name");

        if (json_member(outcomes, name) == NULL &&
            json_member_integer(row, "written_at") >
                manifest_removed_at(&job->base, slice_of(name)))
            import_job_add(job, name, INPUT_LIVE)->outcome = OUTCOME_REMOVED;
    }
    json_object_put(rows);
    json_object_put(outcomes);
    return result;
}

static status open_supplements(import_job *job, error *err)
{
    status result = STATUS_OK;
    manifest next;

    manifest_copy(&next, &job->base);
    import_edit_sources(&next, job);
    for (size_t i = 0; result == STATUS_OK && i < next.supplements.count; i++) {
        const manifest_source *listed = &next.supplements.items[i];
        joined_supplement added = {
            json_member(json_member(job->states, listed->name.data), "settings"), listed->snapshot,
            NULL};

        result = import_job_open_snapshot(&added.rows, job, listed->snapshot, err);
        VECTOR_PUSH(&job->supplements, added);
    }
    manifest_free(&next);
    return result;
}

/* Supplements go first, since the offers are made with them. */
static status stage_all(import_job *job, error *err)
{
    status result = workspace_open(&job->staged, job->target, err);

    if (result != STATUS_OK)
        return result;
    import_fetch(job);
    import_stage(job, true);
    add_follow_ups(job, &job->base.supplements);
    import_stage(job, true);
    if ((result = open_supplements(job, err)) != STATUS_OK)
        return result;
    import_stage(job, false);
    add_follow_ups(job, &job->base.sources);
    import_stage(job, false);
    return add_unlisted_withdrawals(job, err);
}

status import_job_run(json_object **report, import_job *job, error *err)
{
    manifest live = {0};
    status result = stage_all(job, err);

    *report = NULL;
    if (result == STATUS_OK && (result = import_commit(&live, job, err)) == STATUS_OK) {
        *report = import_report(job, &live);
        import_alert(*report, job);
    }

    /* Another job got in between, so one of the two may have missed the other's supplements. */
    if (result == STATUS_OK && live.supplements.count > 0 && live.release > job->base.release + 1 &&
        job->cause != catching_up) {
        json_object *settled = NULL;
        error ignored;

        (void)import_settle(&settled, job->address, catching_up, job->options->progress, &ignored);
        json_object_put(settled);
    }
    manifest_free(&live);
    return result;
}
