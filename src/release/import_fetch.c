/* Brings each source's feed to this machine. */
#include "base/parallel.h"
#include "base/variables.h"
#include "feed/fetch.h"
#include "release/import_job.h"
#include "release/source_config.h"

/* They wait on the network, so there are more of them than cores. */
enum { PARALLEL_DOWNLOADS = 16 };

typedef struct fetch_job {
    const import_job *job;
    atomic_size_t done;
} fetch_job;

/* Only if nothing would come of the same bytes that has not already. */
static json_object *usable_validators(const import_source *source, const import_options *options)
{
    json_object *state = source->state;
    bool has_result = json_member(state, "live") != NULL || json_member(state, "held") != NULL;

    if (!has_result || json_length(source->locations) != 1 || options->force ||
        options->is_dry_run || !json_object_equal(source->settings, json_member(state, "settings")))
        return NULL;
    return json_member(state, "validators");
}

/* Messages are stored, so they show the URL as it was written and never a variable's value. */
static status download(import_source *source, fetch_request request, const char *written,
                       const char *folder, error *err)
{
    char *path = string_format("%s/%s", folder, file_name_random(".download").text);
    char *shown = source_location_printable(written);
    fetch_result fetched;

    request.path = path;
    request.name = shown;

    status result = fetch_feed(&fetched, &request, err);

    if (result == STATUS_OK && fetched.is_modified) {
        json_object_array_add(source->files, json_object_new_string(path));
        json_object_put(source->validators);
        source->validators = json_object_new_object();
        json_set_string(source->validators, "etag", fetched.etag);
        json_set_string(source->validators, "last_modified", fetched.last_modified);
    } else if (result == STATUS_OK) {
        source->is_not_modified = true;
    }
    free(shown);
    free(path);
    return result;
}

void import_fetch_source(import_source *source, const import_options *options, const char *folder,
                         const progress *reporter)
{
    bool is_typed = source->locations != NULL;
    fetch_request request = {.redirect_hosts = options->redirect_hosts,
                             .cancelled = options->cancelled,
                             .reporter = reporter};
    arena pool = {0};
    error err;
    status result = source_config_expand(&request.settings, source->settings, &err);

    if (!is_typed)
        source->locations = source_config_locations(
            json_member(source->settings, "url") != NULL ? source->settings : request.settings);
    source->files = json_object_new_array();
    request.etag = json_member_string(usable_validators(source, options), "etag");
    request.last_modified = json_member_string(usable_validators(source, options), "last_modified");
    for (size_t i = 0; result == STATUS_OK && i < json_length(source->locations); i++) {
        const char *location =
            json_object_get_string(json_object_array_get_idx(source->locations, i));

        if (is_typed ? !fetch_is_url(location) : json_member(source->settings, "url") == NULL)
            json_object_array_add(source->files, json_object_new_string(location));
        else if ((result = variables_expand(&request.url, location, &pool, &err)) == STATUS_OK)
            result = download(source, request, location, folder, &err);
    }
    if (result != STATUS_OK)
        import_source_fail(source, &err);
    json_object_put(request.settings);
    arena_free(&pool);
}

void import_remove_downloads(const import_source *source, const char *folder)
{
    for (size_t i = 0; i < json_length(source->files); i++) {
        const char *path = json_object_get_string(json_object_array_get_idx(source->files, i));

        if (slice_starts_with(slice_of(path), slice_of(folder)))
            files_remove(path);
    }
}

static status fetch_one(void *context, size_t number, size_t worker, error *err)
{
    fetch_job *all = context;
    const import_job *job = all->job;
    import_source *source = job->sources.items[number];
    size_t count = job->sources.count;

    (void)worker;
    (void)err;
    if (source->input == INPUT_FEED && source->outcome == OUTCOME_PENDING && source->files == NULL)
        import_fetch_source(source, job->options, job->staged.folder,
                            count == 1 ? job->options->progress : NULL);
    if (count > 1)
        progress_report(job->options->progress, "Fetching", ++all->done, count);
    return STATUS_OK;
}

void import_fetch(import_job *job)
{
    error unused;

    (void)parallel_for(job->sources.count, PARALLEL_DOWNLOADS, fetch_one, &(fetch_job){.job = job},
                       &unused);
}
