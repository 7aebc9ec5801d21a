/* One run of staging, shared by the files that each do a step of it.
 *
 *   files ─► splitter ─► chunks ─► format ─► rows ─► reshaper ─► offer_maker ─► snapshot
 *            one thread  └───────────────────── every worker ─────────────────────┘
 *
 * The first chunk is staged alone, since it tells how to read the others. If the whole feed then
 * tells otherwise, the offers are made again from the snapshot. Rows that refer to each other also
 * take two passes, through a draft, so that none need be held in memory. */
#ifndef AISLE_FEED_STAGING_H
#define AISLE_FEED_STAGING_H

#include "feed/folders.h"
#include "feed/splitter.h"
#include "feed/stage_worker.h"

typedef struct staging {
    const stage_options *options;
    feed_settings settings;
    recipe rules;
    arena pool;
    name_registry registry;
    snapshot_writer *writer;
    stage_worker *workers;
    size_t worker_count;

    const char *format;
    slice_list files;           /* the parts' names */
    json_object *earlier_notes; /* of the snapshot that is staged again, or NULL */
    size_t offers;
    tally total;
} staging;

/* Only while no worker runs. */
slice_list staging_names(staging *job);

/* Sets `offers` and `total` once the writer has every record. */
void staging_add_up(staging *job);

/* Completes the snapshot, and frees the writer. */
status staging_finish_snapshot(staging *job, slice notes, error *err);

/* stage_files.c: gives the writer every row of the feed. */
status staging_read_files(staging *job, error *err);

/* stage_stored.c: the same from a snapshot. */
status staging_read_stored(staging *job, const offer_set *stored, error *err);

/* stage_again.c */
status staging_take_stored(staging *job, const snapshot *from, error *err);

/* Each replaces the snapshot that has been written and added up so far. */
status staging_join_relatives(staging *job, error *err);
status staging_make_again(staging *job, error *err);

/* stage_hints.c */
void staging_add_hints(json_object *messages, staging *job);

/* stage_survey.c: from the first worker's rows, as `survey` in stage_options describes. */
void staging_survey(json_object *out, staging *job);

/* stage_report.c: adds what each column gives, as `mapping` in the report. */
void staging_describe_mapping(json_object *described, staging *job);

/* Completes the snapshot with the report and the rejected rows as its notes. */
status staging_finish_with_report(json_object **report, staging *job, error *err);

#endif
