/* Checks, copies and restores a data folder, while servers and commands go on using it.
 * The caller puts each *report, which is NULL after a failure. */
#ifndef AISLE_BACKUP_BACKUP_H
#define AISLE_BACKUP_BACKUP_H

#include "base/json.h"
#include "base/progress.h"

typedef struct verify_options {
    const char *catalog; /* or NULL for all */
    bool repairs;        /* builds the index again, and forgets damaged files that are not live */
    bool gives_up_lost;  /* and also live changes and fixed prices that are damaged */
    const progress *progress;
} verify_options;

/* STATUS_OK even if there is damage:
 *
 *   {"ok", "catalogs": [NAME], "files", "bytes", "repaired": [as below],
 *    "damaged": [{"catalog", "kind", "path", "source", "problem", "state", "remedy"}]} */
status verify_run(json_object **report, const char *data_folder, const verify_options *options,
                  error *err);

typedef struct backup_options {
    const char *path; /* or NULL, and then `take` gets the archive piece by piece */
    status (*take)(void *context, slice bytes, error *err);
    void *context;
    const progress *progress;
} backup_options;

/* As verify's, with "created_at" and "archive_bytes". Unless it is "ok" no file was made, and what
 * `take` got is an archive without an end, which cannot be restored. */
status backup_run(json_object **report, const char *data_folder, const backup_options *options,
                  error *err);

typedef struct restore_options {
    const char *path; /* or NULL for standard input */
    bool resumes;
    const progress *progress;
} restore_options;

/* {"created_at", "catalogs": [NAME], "files", "bytes", "paused": [NAME]} */
status restore_run(json_object **report, const char *data_folder, const restore_options *options,
                   error *err);

/* Ends the pause of one catalog, or with NULL of all: {"resumed": [NAME]} */
status resume_run(json_object **report, const char *data_folder, const char *catalog_name,
                  error *err);

#endif
