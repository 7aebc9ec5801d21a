/* Reads a feed's files in order, and cuts them into chunks of whole records. This is the one step
 * of staging that runs on one thread at a time. */
#ifndef AISLE_FEED_SPLITTER_H
#define AISLE_FEED_SPLITTER_H

#include "base/progress.h"
#include "feed/folders.h"
#include "feed/format.h"

typedef struct splitter splitter;

typedef struct splitter_options {
    const feed_file *files;
    size_t file_count;
    const feed_format *format; /* NULL to tell it from each part's content */
    const char *encoding;      /* or NULL */
    const char *record_path;   /* or NULL */
    bool may_be_empty;         /* as in stage_options */
    const table_settings *table;
    const recipe *rules;
    const progress *progress;
} splitter_options;

/* Borrows what the options point to. */
splitter *splitter_new(const splitter_options *options);
void splitter_free(splitter *feed);

/* Reuses the chunk's memory. out->part is NULL once the feed has ended. `rows` numbers the names in
 * a header. */
status splitter_next(chunk *out, splitter *feed, row_list *rows, error *err);

size_t splitter_part_count(const splitter *feed);

/* A part that was reached. Parts live as long as the splitter. */
const feed_part *splitter_part(const splitter *feed, size_t number);

#endif
