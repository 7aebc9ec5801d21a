#include "release/first_release.h"

#include "model/product.h"
#include "release/catalog_config.h"
#include "release/publish.h"
#include "text/language.h"

typedef struct first_job {
    catalog *target;
    currency fallback;
} first_job;

static status edit_manifest(manifest *next, void *context, error *err)
{
    const first_job *job = context;

    if (next->release > 0)
        return STATUS_OK;

    status result = catalog_config_start(next, job->target, err);

    if (next->language == NULL)
        next->language = LANGUAGE_DEFAULT;
    if (next->products_by == NULL)
        next->products_by = PRODUCTS_BY_DEFAULT;
    if (next->currency == CURRENCY_NONE)
        next->currency = job->fallback;
    if (result == STATUS_OK && next->currency == CURRENCY_NONE)
        return error_set(err, STATUS_INVALID,
                         "the catalog has no currency yet; set catalog.currency with `aisle "
                         "apply`, or give the first offer a `currency`");
    return result;
}

status first_release_make(catalog *target, currency fallback, error *err)
{
    const release_change change = {edit_manifest, NULL, &(first_job){target, fallback},
                                   .cause = "first write"};
    workspace staged = {0};
    manifest live = {0};
    status result = workspace_open(&staged, target, err);

    if (result == STATUS_OK)
        result = release_publish(&live, target, &staged, &change, err);
    workspace_close(&staged);
    manifest_free(&live);
    return result;
}
