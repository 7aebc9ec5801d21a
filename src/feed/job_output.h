/* What the names in an output folder of Spark, Hive or Hadoop say: who wrote a file, whether the
 * job has finished, and which files count. */
#ifndef AISLE_FEED_JOB_OUTPUT_H
#define AISLE_FEED_JOB_OUTPUT_H

#include "base/string_table.h"

typedef enum job_writer {
    WRITER_UNKNOWN,
    WRITER_SPARK, /* part-00000..., or MapReduce's part-r-00000 */
    WRITER_HIVE,  /* 000000_0 */
} job_writer;

job_writer job_writer_of(const char *path);

/* A folder in which Hive puts the rows of one side of a UNION. */
bool job_is_branch(slice name);

/* Starts as {0}, or with the `finished_at` of the folder above. */
typedef struct job_folder {
    int64_t finished_at; /* the time of the latest `_SUCCESS` in nanoseconds, or zero */
    string_table names;

    /* Databricks leaves replaced files in place, and lists them in `_committed_ID`. */
    string_table listed_jobs;
    string_table added;
    string_table removed;
} job_folder;

/* `folder` ends with a slash. The caller frees *out, also after a failure.
 * STATUS_TRUNCATED: a job is writing there, or died while it was. */
status job_folder_read(job_folder *out, const char *folder, error *err);
void job_folder_free(job_folder *self);

/* False for a job's own marks, and for parts that were replaced or never committed. */
bool job_folder_keeps(const job_folder *self, slice name);

#endif
