/* A folder stands for the part files in it, and in its partitions such as `country=de`. */
#ifndef AISLE_FEED_FOLDERS_H
#define AISLE_FEED_FOLDERS_H

#include "base/arena.h"
#include "base/memory.h"

enum { FEED_MAX_PARTS = 65536 };

typedef struct feed_file {
    const char *path;
    const char *name;      /* for messages */
    const char *partition; /* the folders between the feed's and the file, each with its `/` */
    bool is_from_job;      /* which leaves an empty file for a task that had no rows */
} feed_file;

/* Starts as {0}. The owner frees the items. */
typedef struct feed_files {
    VECTOR(feed_file) list;
    uint64_t stamp; /* changes if a file in one of the folders does */
} feed_files;

/* Adds the file or, for a folder, its files with `part2` before `part10`. Their text lives in
 * `pool`. STATUS_TRUNCATED: a job has not finished writing the folder. */
status folders_expand(feed_files *out, const char *path, const char *name, arena *pool, error *err);

#endif
