/* Turns a job's outcomes into a release and into the sources' states, in one transaction. */
#include "release/import_job.h"
#include "release/import_record.h"
#include "release/publish.h"
#include "release/source_config.h"
#include "text/language.h"

static bool has_offers_to_keep(const import_source *source)
{
    return source->outcome == OUTCOME_RELEASED || source->outcome == OUTCOME_HELD;
}

/* The first import's --currency, else its feeds' only one. */
static status settle_currency(currency *out, const import_job *job, error *err)
{
    if ((*out = currency_parse(json_slice(json_member(job->options->settings, "currency")))) !=
        CURRENCY_NONE)
        return STATUS_OK;
    for (size_t i = 0; i < job->sources.count; i++) {
        const import_source *source = job->sources.items[i];

        if (has_offers_to_keep(source) && *out == CURRENCY_NONE)
            *out = currency_parse(json_slice(json_member(source->settings, "currency")));
    }
    for (size_t i = 0, is_given = *out != CURRENCY_NONE; !is_given && i < job->sources.count; i++) {
        json_object *currencies = json_member(job->sources.items[i]->report, "currencies");

        if (!has_offers_to_keep(job->sources.items[i]) || currencies == NULL)
            continue;
        json_object_object_foreach (currencies, code, count) {
            currency unit = currency_parse(slice_of(code));

            (void)count;
            if (*out != CURRENCY_NONE && *out != unit)
                return error_set(err, STATUS_NOT_FOUND,
                                 "there are prices in %s and in %s; say which is the catalog's "
                                 "currency with --currency",
                                 currency_name(*out).letters, code);
            *out = unit;
        }
    }
    if (*out == CURRENCY_NONE)
        return error_set(err, STATUS_NOT_FOUND,
                         "no price names a currency; give the catalog's, as in --currency EUR");
    return STATUS_OK;
}

void import_edit_sources(manifest *next, const import_job *job)
{
    for (size_t i = 0; i < job->sources.count; i++) {
        const import_source *source = job->sources.items[i];
        const file_name *live = manifest_snapshot(next, slice_of(source->name));
        const file_name *known = manifest_snapshot(&job->base, slice_of(source->name));

        /* What follows from a live snapshot gives way to an import that has landed meanwhile. */
        if (source->input == INPUT_LIVE &&
            strcmp(live != NULL ? live->text : "", known != NULL ? known->text : "") != 0)
            continue;
        if (source->outcome == OUTCOME_RELEASED)
            manifest_set(
                next,
                (manifest_source){slice_of(source->name), source->snapshot, source->imported_at},
                source_config_is_supplement(source->settings));
        else if (source->outcome == OUTCOME_EXPIRED || source->outcome == OUTCOME_REMOVED)
            manifest_remove(next, slice_of(source->name));
    }
}

static bool has_good_source(const import_job *job)
{
    for (size_t i = 0; i < job->sources.count; i++) {
        if (has_offers_to_keep(job->sources.items[i]) ||
            job->sources.items[i]->outcome == OUTCOME_UNCHANGED)
            return true;
    }
    return false;
}

static status edit_manifest(manifest *next, void *context, error *err)
{
    import_job *job = context;
    status result;

    job->replaces_sample &= has_good_source(job);
    if (has_good_source(job)) {
        bool stays_sample = next->is_sample && !job->replaces_sample;

        if ((result = import_start_manifest(next, job, err)) != STATUS_OK ||
            (next->currency == CURRENCY_NONE &&
             (result = settle_currency(&next->currency, job, err)) != STATUS_OK))
            return result;
        if (next->schema.is_records != job->base.schema.is_records)
            return error_set(err, STATUS_INVALID,
                             "catalog.kind has changed since this import began; import again");
        if (next->language == NULL)
            next->language = job->given.language != NULL ? job->given.language : LANGUAGE_DEFAULT;
        next->products_by = import_grouping(job, next);
        next->is_sample = job->options->is_sample || stays_sample;
    }
    import_edit_sources(next, job);
    return STATUS_OK;
}

static status record_job(catalog *target, void *context, error *err)
{
    (void)target;
    return import_record(context, err);
}

/* What a dry run would release, under the number of the live release. */
static status rehearse(manifest *live, import_job *job, error *err)
{
    status result = manifest_load(live, job->target, MANIFEST_LIVE, err);
    error refusal;

    /* A preview tells of all that would stop its upload. */
    if (result == STATUS_OK && edit_manifest(live, job, &refusal) != STATUS_OK &&
        job->options->upload_name != NULL && job->sources.items[0]->failure == NULL)
        import_source_fail(job->sources.items[0], &refusal);
    return result;
}

status import_commit(manifest *live, import_job *job, error *err)
{
    const release_change change = {edit_manifest, record_job, job, job->cause,
                                   .progress = job->options->progress};

    if (job->options->is_dry_run)
        return rehearse(live, job, err);
    for (size_t i = 0; i < job->sources.count; i++)
        import_discard_unkept(job->sources.items[i], job);
    return release_publish(live, job->target, &job->staged, &change, err);
}
