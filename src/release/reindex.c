#include "index/index_check.h"
#include "release/catalog_config.h"
#include "release/import.h"
#include "release/publish.h"
#include "search/view.h"

typedef struct reindex_job {
    catalog_settings given;
    catalog *target;
    string_table damaged; /* files of the index so far */
} reindex_job;

static status edit_manifest(manifest *next, void *context, error *err)
{
    const reindex_job *job = context;

    if (next->release == 0)
        return catalog_empty(job->target, err);
    if (job->given.language != NULL)
        next->language = job->given.language;
    if (job->given.products_by != NULL)
        next->products_by = job->given.products_by;
    return STATUS_OK;
}

/* The release before keeps its index for a rollback, which must not bring the damage back. */
static status find_damaged(reindex_job *job, catalog *target, error *err)
{
    json_object *rows;
    status result =
        database_select(&rows, target->db, SQL("SELECT DISTINCT file FROM index_files"), err);
    error ignored;

    for (size_t i = 0; i < json_length(rows); i++) {
        const char *name = json_member_string(json_object_array_get_idx(rows, i), "file");
        char *path = string_format("%s/%s", target->index_folder, name);

        if (index_check_file(path, &ignored) != STATUS_OK)
            string_table_add(&job->damaged, slice_of(name));
        free(path);
    }
    json_object_put(rows);
    return result;
}

static status forget_damaged(catalog *target, void *context, error *err)
{
    const reindex_job *job = context;
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < string_table_count(&job->damaged); i++)
        result = database_execute(target->db,
                                  SQL_WITH("DELETE FROM index_files WHERE file = ?",
                                           sql_slice(string_table_get(&job->damaged, i))),
                                  err);
    return result;
}

/* From the view, since the release's snapshots lack what was written or followed. */
static status describe(json_object **report, catalog *target, int64_t release, error *err)
{
    view *now = NULL;
    status result = view_open(&now, target, VIEW_LIVE, NULL, err);

    if (result != STATUS_OK)
        return result;
    *report = json_object_new_object();
    json_set_integer(*report, "release", release);
    json_set_integer(*report, "offers", (int64_t)now->engine->offer_count);
    view_release(now);
    return STATUS_OK;
}

status reindex_run(json_object **report, const catalog_address *address,
                   const reindex_options *options, error *err)
{
    reindex_job job = {.given = {options->language, options->products_by}};
    const release_change change = {edit_manifest,
                                   forget_damaged,
                                   &job,
                                   "reindex",
                                   !options->only_if_damaged,
                                   .progress = options->progress};
    workspace staged = {0};
    manifest live = {0};
    arena pool = {0};
    status result;

    *report = NULL;
    if ((result = catalog_settings_check(&job.given, &pool, err)) == STATUS_OK &&
        (result = catalog_open(&job.target, address->data_folder, slice_of(address->name),
                               CATALOG_EXISTING, err)) == STATUS_OK &&
        (result = catalog_config_allows(job.target, &job.given, err)) == STATUS_OK &&
        (result = find_damaged(&job, job.target, err)) == STATUS_OK &&
        (result = workspace_open(&staged, job.target, err)) == STATUS_OK &&
        (result = release_publish(&live, job.target, &staged, &change, err)) == STATUS_OK)
        result = describe(report, job.target, live.release, err);
    workspace_close(&staged);
    string_table_free(&job.damaged);
    manifest_free(&live);
    catalog_close(job.target);
    arena_free(&pool);
    return result;
}
