/* Stages feeds and releases them. A failed or killed import changes nothing. */
#ifndef AISLE_RELEASE_IMPORT_H
#define AISLE_RELEASE_IMPORT_H

#include "base/json.h"
#include "base/progress.h"

#include <stdatomic.h>

/* The events whose ids start so are the sample shop's, and go with it. */
#define SAMPLE_EVENT_PREFIX "aisle-sample:"

#define DEFAULT_CATALOG "main"

/* Which catalog of which data folder. */
typedef struct catalog_address {
    const char *data_folder;
    const char *name;
} catalog_address;

typedef struct import_options {
    const char *const *paths; /* or URLs, or "-"; with none, those configured for the source(s) */
    size_t path_count;
    const char *source;      /* the source that all the paths are parts of, or NULL: one per path */
    const char *language;    /* the first import sets the catalog's; or NULL */
    const char *products_by; /* field names with commas, or NULL to keep the catalog's */
    json_object *settings;   /* given this time, as in stage_options; laid over those remembered */
    /* The paths are the sample shop, which never mixes with real offers. Such an import fails with
     * STATUS_CONFLICT in a catalog that has any. The next import that releases a source, sample or
     * not, starts the catalog afresh (sources, language, currency, products_by), and its report has
     * "replaced_sample": true. */
    bool is_sample;
    bool amends_sample;          /* with is_sample: it is a later import into the same sample */
    json_object *sample_section; /* stands in for the section `catalog` in a sample; or NULL */
    bool hold;                   /* whatever the guards say */
    bool force;                  /* release, whatever the guards say */
    bool is_dry_run;
    /* Unless NULL, the one path is an upload for `source`, and this is what messages call it. The
     * source keeps its own path or URL, and its state too if the upload fails. */
    const char *upload_name;
    bool is_partial; /* a dry run reads only the first rows, and compares them with nothing */
    const slice_list *redirect_hosts; /* as in http_request */
    const atomic_bool *cancelled;     /* stops downloads; or NULL */
    const progress *progress;
} import_options;

/* STATUS_OK even if some or all sources failed: the good ones are released regardless. The caller
 * puts *report, which is NULL after a failure:
 *
 *   {"release": 7, "sources": [{"source", "status":
 * "released|unchanged|held|failed|expired|removed", "offers", "added", "changed", "removed",
 * "rejected", "unpublished", "dropped", "hidden", "warnings", "messages": [...]}]}
 *
 * `release` is null while there is none. A held source has `reasons` and a failed one `error`, and
 * `expired` if its offers were withdrawn. Sources that a supplement rebuilt are listed too. A dry
 * run adds "format", "dialect", "mapping", "first_offers" and "difference" to each, and one of an
 * upload "columns" (see stage_options), "rejected_rows", "remembered" and "replaces_sample". The
 * report has "webhook_error" if the webhook could not be told. */
status import_run(json_object **report, const catalog_address *address,
                  const import_options *options, error *err);

/* An import of no feed: it rebuilds the sources whose rules or supplements have changed, and
 * withdraws those that have expired or were retired. `cause` is shown in the history. */
status import_settle(json_object **report, const catalog_address *address, const char *cause,
                     const progress *reporter, error *err);

/* A NULL setting stays as it is. */
typedef struct reindex_options {
    const char *language;
    const char *products_by;
    const progress *progress;
    bool only_if_damaged; /* so that of two who found the same damage, one makes a release */
} reindex_options;

/* Builds the index again from the stored snapshots. *report is {"release", "offers"}. */
status reindex_run(json_object **report, const catalog_address *address,
                   const reindex_options *options, error *err);

/* The catalog's state at a glance. STATUS_NOT_FOUND if it has neither a release nor a live source.
 *
 *   {"catalog", "language", "currency", "products_by": [...], "release", "released_at", "offers",
 *    "products", "disk_bytes", "index": {"segments", "deleted"},
 *    "sources": as in sources.h} */
status overview_run(json_object **report, const catalog_address *address, error *err);

#endif
