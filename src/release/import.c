#include "release/import_job.h"

#include "release/popularity.h"

/* The sample's events have gone. If this fails, a server's schedule makes up for it. */
static void score_without_sample(const catalog_address *address)
{
    json_object *scored;
    error ignored;

    (void)popularity_update(&scored, address, &(popularity_update_options){0}, &ignored);
    json_object_put(scored);
}

status import_run(json_object **report, const catalog_address *address,
                  const import_options *options, error *err)
{
    import_job job = {options, .cause = options->upload_name != NULL ? "upload" : "import"};
    status result;

    *report = NULL;
    if (options->hold && options->force)
        return error_set(err, STATUS_INVALID, "an import is either held or forced; choose one");
    if ((result = import_job_open(&job, address, true, err)) == STATUS_OK &&
        (result = import_find_sources(&job, err)) == STATUS_OK)
        result = import_job_run(report, &job, err);
    import_job_close(&job);
    if (json_member(*report, "replaced_sample") != NULL)
        score_without_sample(address);
    return result;
}

status import_settle(json_object **report, const catalog_address *address, const char *cause,
                     const progress *reporter, error *err)
{
    import_job job = {&(import_options){.progress = reporter}, .cause = cause};
    status result = import_job_open(&job, address, false, err);

    *report = NULL;
    if (result == STATUS_OK)
        result = import_job_run(report, &job, err);
    import_job_close(&job);
    return result;
}
