/* One walk over all that a data folder stores. `verify` only looks, and `backup` also keeps what
 * was looked at, so the two cannot disagree about what there is or whether it is sound. */
#ifndef AISLE_BACKUP_SURVEY_H
#define AISLE_BACKUP_SURVEY_H

#include "backup/damage.h"
#include "base/progress.h"
#include "store/workspace.h"

/* `path` is within the data folder, and the file is at `found_at` until the call returns. */
typedef status (*file_keeper)(void *context, const char *path, const char *found_at, error *err);

typedef struct survey {
    const char *data_folder;
    const char *catalog; /* or NULL for all */
    file_keeper keep;    /* or NULL; it is not called once there is damage */
    void *context;
    const progress *progress;

    /* The rest starts as {0}. */
    json_object *damaged;
    int64_t files;
    int64_t bytes;
} survey;

/* *report is verify's. The caller puts it, and it is NULL after a failure. */
status survey_run(json_object **report, survey *self, error *err);

/* For the parts of a survey: */

status survey_catalog(survey *self, const char *name, file_name folder, error *err);

/* Notes the failure as damage to the thing, which was read at `found_at`, unless it is the
 * machine's or the program's. */
status survey_judge(survey *self, const stored_thing *thing, const char *found_at, status outcome,
                    error *err);

/* Counts the file, and hands it to the keeper. */
status survey_take(survey *self, const char *path, const char *found_at, error *err);

/* STATUS_CORRUPT if the database is missing or empty, since opening it would make a new one. */
status survey_expect_database(const char *path, error *err);

/* Checks a database that is reading, and takes it as it is at that moment. The reading ends before
 * the keeper gets it, since SQLite's log grows for as long as it lasts. */
status survey_database(survey *self, database *db, const char *path, const workspace *scratch,
                       error *err);

#endif
