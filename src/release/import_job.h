/* Takes sources from their feeds, or from stored snapshots, through the guards into one release.
 * Imports, approvals, rollbacks of a source and changes of rules all go this way. */
#ifndef AISLE_RELEASE_IMPORT_JOB_H
#define AISLE_RELEASE_IMPORT_JOB_H

#include "feed/offer_set.h"
#include "model/product.h"
#include "release/catalog_settings.h"
#include "release/import.h"
#include "store/manifest.h"
#include "store/workspace.h"

typedef enum import_input {
    INPUT_FEED,
    INPUT_LIVE,     /* its stored snapshot, whose rules or supplements have changed */
    INPUT_HELD,     /* an approval */
    INPUT_PREVIOUS, /* a rollback */
} import_input;

typedef enum import_outcome {
    OUTCOME_PENDING,
    OUTCOME_RELEASED,
    OUTCOME_UNCHANGED,
    OUTCOME_HELD,
    OUTCOME_FAILED,
    OUTCOME_EXPIRED,
    OUTCOME_REMOVED,
} import_outcome;

typedef struct hash_text {
    char digits[17];
} hash_text;

/* Only one thread at a time touches a source's JSON. */
typedef struct import_source {
    char *name;
    import_input input;
    json_object *state;     /* borrowed: its row of source_states_load, or NULL for a new source */
    json_object *settings;  /* as they are to be remembered */
    json_object *locations; /* paths or URLs */

    json_object *files;      /* the same on this machine, once fetched */
    json_object *validators; /* of the download */
    bool is_not_modified;    /* says its server, so there are no files */
    bool is_misnamed;        /* the feed is not this source's, whose state it must leave alone */

    import_outcome outcome;
    char *failure;
    char *notice;              /* or NULL */
    json_object *report;       /* of stage_feed */
    json_object *difference;   /* of difference_find */
    json_object *reasons;      /* why it is held */
    json_object *first_offers; /* for a dry run */
    json_object *preview;      /* what a dry run of an upload adds to its report; or NULL */
    file_name snapshot;        /* empty if there is none to keep */
    bool is_new_snapshot;      /* it is in the workspace */
    int64_t imported_at;
    hash_text digest;
    hash_text assembly;
    bool is_edited;
} import_source;

typedef struct joined_supplement {
    json_object *settings; /* borrowed */
    file_name snapshot;
    offer_set *rows;
} joined_supplement;

/* Starts with only `options` and `cause` set. */
typedef struct import_job {
    const import_options *options;
    const char *cause;
    const catalog_address *address;
    catalog_settings given;
    catalog *target;
    manifest base; /* what the sources are compared with */
    bool replaces_sample;
    json_object *states;
    VECTOR(import_source *) sources;
    VECTOR(joined_supplement) supplements; /* as the release is to have them */
    product_grouping grouping;
    workspace staged;
    arena pool;
} import_job;

/* The caller closes the job whatever comes of it. With `reads_feeds` it makes the catalog if need
 * be, and replaces the sample shop. */
status import_job_open(import_job *job, const catalog_address *address, bool reads_feeds,
                       error *err);
void import_job_close(import_job *job);

/* With the remembered settings, if the source is known. */
import_source *import_job_add(import_job *job, const char *name, import_input input);

/* Also rebuilds the sources whose rules or supplements have changed, and withdraws those that have
 * expired or were retired. *report is that of import_run. */
status import_job_run(json_object **report, import_job *job, error *err);

/* Opens a snapshot of the workspace or the catalog. */
status import_job_open_snapshot(offer_set **out, const import_job *job, file_name name, error *err);

/* The steps of a job, in their order. A source's own failure becomes its outcome. */
status import_find_sources(import_job *job, error *err);
void import_fetch(import_job *job);
void import_stage(import_job *job, bool are_supplements);
status import_judge(import_source *source, const import_job *job, const offer_set *staged,
                    error *err);
status import_commit(manifest *live, import_job *job, error *err);
json_object *import_report(const import_job *job, const manifest *live);
void import_alert(json_object *report, const import_job *job);

/* The part of import_fetch for one source. It sets `files`, and downloads into `folder`. */
void import_fetch_source(import_source *source, const import_options *options, const char *folder,
                         const progress *reporter);
void import_remove_downloads(const import_source *source, const char *folder);

/* For a held source whose feed has not changed. */
void import_judge_again(import_source *source);

/* Gives the manifest the snapshots that the job releases, and takes out what it withdraws. */
void import_edit_sources(manifest *next, const import_job *job);

/* Of all that decides which offers the source's stored records make. */
hash_text import_assembly(const import_job *job, const char *name, json_object *settings);
hash_text hash_text_of(uint64_t hash);

/* Forgets the sample shop, which real offers never mix with, and gives a catalog that has had no
 * import its configured settings. */
status import_start_manifest(manifest *next, import_job *job, error *err);
const char *import_grouping(const import_job *job, const manifest *base);

void import_source_fail(import_source *source, const error *err);

/* Whoever sent it sees why. It says nothing of the source's own feed. */
static inline bool import_is_failed_upload(const import_job *job, const import_source *source)
{
    return job->options->upload_name != NULL && source->input == INPUT_FEED &&
           source->outcome == OUTCOME_FAILED;
}

#endif
