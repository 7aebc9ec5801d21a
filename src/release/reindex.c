#include "release/catalog_config.h"
#include "release/import.h"
#include "release/publish.h"
#include "search/view.h"

typedef struct reindex_job {
    catalog_settings given;
    slice catalog_name;
} reindex_job;

static status edit_manifest(manifest *next, void *context, error *err)
{
    const reindex_job *job = context;

    if (next->release == 0)
        return catalog_missing(job->catalog_name, err);
    if (job->given.language != NULL)
        next->language = job->given.language;
    if (job->given.products_by != NULL)
        next->products_by = job->given.products_by;
    return STATUS_OK;
}

/* From the view, since the release's snapshots lack what was written or followed. */
static status describe(json_object **report, catalog *target, int64_t release, error *err)
{
    view *now = NULL;
    arena pool = {0};
    int64_t offers = 0;
    status result = view_open(&now, target, VIEW_LIVE, NULL, err);

    if (result != STATUS_OK)
        return result;

    source_counts counts = view_sources(now, &pool);

    for (size_t i = 0; i < counts.count; i++)
        offers += (int64_t)counts.items[i].offers;
    *report = json_object_new_object();
    json_set_integer(*report, "release", release);
    json_set_integer(*report, "offers", offers);
    arena_free(&pool);
    view_release(now);
    return STATUS_OK;
}

status reindex_run(json_object **report, const catalog_address *address,
                   const reindex_options *options, error *err)
{
    reindex_job job = {{options->language, options->products_by}, slice_of(address->name)};
    const release_change change = {edit_manifest, NULL, &job,
                                   "reindex",     true, .progress = options->progress};
    catalog *target = NULL;
    workspace staged = {0};
    manifest live = {0};
    arena pool = {0};
    status result;

    *report = NULL;
    if ((result = catalog_settings_check(&job.given, &pool, err)) == STATUS_OK &&
        (result = catalog_open(&target, address->data_folder, job.catalog_name, CATALOG_EXISTING,
                               err)) == STATUS_OK &&
        (result = catalog_config_allows(target, &job.given, err)) == STATUS_OK &&
        (result = workspace_open(&staged, target, err)) == STATUS_OK &&
        (result = release_publish(&live, target, &staged, &change, err)) == STATUS_OK)
        result = describe(report, target, live.release, err);
    workspace_close(&staged);
    manifest_free(&live);
    catalog_close(target);
    arena_free(&pool);
    return result;
}
