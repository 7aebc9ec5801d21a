#include "feed/staging.h"

#include <unistd.h>

status stage_check_settings(json_object *settings, const field_schema *schema, error *err)
{
    arena pool = {0};
    feed_settings unused;
    status result = feed_settings_read(&unused, settings, schema, &pool, err);

    arena_free(&pool);
    return result;
}

slice_list staging_names(staging *job)
{
    size_t count = string_table_count(&job->registry.names);
    slice *names = ARENA_ARRAY(&job->pool, slice, count);

    for (size_t i = 0; i < count; i++)
        names[i] = string_table_get(&job->registry.names, i);
    return (slice_list){names, count};
}

static void note_duplicate(void *context, slice id, uint64_t earlier, uint64_t later)
{
    tally *counted = context;
    finding found = {
        .said = {FAULT_DUPLICATE, ROLE_ID, .value = id},
        .place = digest_place(earlier),
        .later = digest_place(later),
    };

    findings_add(&counted->found, found);
    if (digest_currency(earlier) != CURRENCY_NONE)
        evidence_count_currency(&counted->gathered, digest_currency(earlier), -1);
}

void staging_add_up(staging *job)
{
    job->offers = snapshot_writer_settle(job->writer, note_duplicate, &job->workers[0].counted);
    tally_free(&job->total);
    for (size_t i = 0; i < job->worker_count; i++)
        tally_merge(&job->total, &job->workers[i].counted);
    findings_sort(&job->total.found);
}

status staging_finish_snapshot(staging *job, slice notes, error *err)
{
    json_object *rules = recipe_to_json(&job->rules);
    snapshot_labels labels = {
        .source = slice_of(job->options->source),
        .grouping = job->options->grouping->text,
        .recipe = json_text(rules),
        .notes = notes,
        .names = staging_names(job),
    };
    status result = snapshot_writer_finish(job->writer, &labels, err);

    json_object_put(rules);
    snapshot_writer_free(job->writer);
    job->writer = NULL;
    return result;
}

/* Completes the recipe from all that the feed showed. */
static status settle_recipe(staging *job, error *err)
{
    const evidence *gathered = &job->total.gathered;
    currency assumed = job->rules.currency;
    status result;

    if ((result = evidence_check_notations(gathered, &job->settings, job->files, err)) !=
            STATUS_OK ||
        (result = evidence_settle_currency(&job->rules, gathered, job->files, err)) != STATUS_OK)
        return result;
    if (evidence_settle_notations(&job->rules, gathered, &job->settings) ||
        job->rules.currency != assumed)
        return staging_make_again(job, err);
    return STATUS_OK;
}

static status check_some_row_is_good(const staging *job, error *err)
{
    uint64_t rejected = findings_rejected(&job->total.found);
    buffer first = {0};

    if (job->offers > 0 || rejected == 0)
        return STATUS_OK;
    findings_write_first_rejection(&first, &job->total.found, job->files);
    error_write(err, "%s (no row could be imported)", buffer_string(&first));
    buffer_free(&first);
    return STATUS_INVALID;
}

static status start_staging(staging *job, error *err)
{
    const stage_options *options = job->options;
    status result =
        feed_settings_read(&job->settings, options->settings, &options->schema, &job->pool, err);

    if (result != STATUS_OK)
        return result;
    job->settings.rules.supplied = job->settings.edits.supplied;
    for (size_t i = 0; i < options->supplement_count; i++) {
        if (!offer_set_is_supplement(options->supplements[i]))
            return error_set(
                err, STATUS_INVALID, "%.*s is no supplement; give it role: supplement",
                SLICE_ARGUMENTS(
                    snapshot_labels_of(offer_set_snapshot(options->supplements[i]))->source));
        job->settings.rules.supplied |= offer_set_mapping(options->supplements[i])->roles;
    }
    job->settings.rules.supplied &= ROLE_BIT(ROLE_TITLE);
    job->rules = job->settings.rules;
    /* A supplement's bare price is in the currency of the offer that it is joined to. */
    if (job->rules.currency == CURRENCY_NONE && !job->rules.is_supplement)
        job->rules.currency = options->catalog_currency;
    job->worker_count = MAXIMUM(options->workers, 1);
    job->workers = NEW_ARRAY(stage_worker, job->worker_count);
    for (size_t i = 0; i < job->worker_count; i++)
        stage_worker_start(&job->workers[i], options, &job->rules, &job->settings.edits,
                           &job->registry);
    return snapshot_writer_open(&job->writer, options->snapshot_path, err);
}

static void free_staging(staging *job)
{
    for (size_t i = 0; i < job->worker_count; i++)
        stage_worker_free(&job->workers[i]);
    free(job->workers);
    tally_free(&job->total);
    snapshot_writer_free(job->writer);
    string_table_free(&job->registry.names);
    json_object_put(job->earlier_notes);
    arena_free(&job->pool);
}

/* From the files unless there is a stored snapshot. */
static status stage(json_object **report, const offer_set *stored, const stage_options *options,
                    error *err)
{
    staging job = {
        .options = options,
        .registry.mutex = PTHREAD_MUTEX_INITIALIZER,
    };
    status result;

    *report = NULL;
    if ((result = start_staging(&job, err)) != STATUS_OK)
        goto done;
    result =
        stored != NULL ? staging_read_stored(&job, stored, err) : staging_read_files(&job, err);
    if (result != STATUS_OK)
        goto done; /* half a feed must never replace a whole one */
    if ((result = settle_recipe(&job, err)) != STATUS_OK ||
        (result = check_some_row_is_good(&job, err)) != STATUS_OK)
        goto done;
    result = staging_finish_with_report(report, &job, err);
done:
    free_staging(&job);
    if (result != STATUS_OK)
        unlink(options->snapshot_path);
    return result;
}

status stage_feed(json_object **report, const stage_options *options, error *err)
{
    return stage(report, NULL, options, err);
}

status stage_stored(json_object **report, const offer_set *stored, const stage_options *options,
                    error *err)
{
    return stage(report, stored, options, err);
}
