/* A kind of feed file, as a table of functions. One thread at a time cuts a file into chunks of
 * whole records; any number then parse the chunks. */
#ifndef AISLE_FEED_FORMAT_H
#define AISLE_FEED_FORMAT_H

#include "feed/csv.h"
#include "feed/recipe.h"
#include "feed/rows.h"

typedef struct feed_format feed_format;

/* One file of a feed, or one member of an archive. */
typedef struct feed_part {
    char *name;            /* for messages */
    const char *partition; /* as in feed_file */
    size_t number;
    const feed_format *format;
    const dialect *dialect; /* if opening could tell */
    void *layout;           /* the format's own; parsing may read only what opening wrote */
} feed_part;

typedef struct chunk {
    const feed_part *part;
    uint64_t sequence;
    uint64_t line; /* on which the text starts */
    slice text;
    bool is_last; /* of its part */
    buffer storage;
    VECTOR(slice) spans; /* the records, where cutting had to find each */
} chunk;

/* What the settings say of tables. */
typedef struct table_settings {
    slice_list columns; /* for files without a header; the names have terminators */
    bool knows_quoting;
    csv_quoting quoting;
    bool is_surveyed; /* so the first part's columns are checked only once they have been shown */
} table_settings;

/* What a format may consult to find where the records are. */
typedef struct format_guide {
    const recipe *rules;
    slice record_path; /* or empty */
    row_list *rows;    /* to number names */
    const table_settings *table;
} format_guide;

/* Failures name their place with chunk_blame. */
struct feed_format {
    const char *name;
    /* Reads what precedes the records, and moves the chunk past it. May change part->format to a
     * close relative. The first chunk holds more than the largest record, or the whole part. */
    status (*open)(feed_part *part, chunk *first, const format_guide *guide, error *err);
    /* Shortens the chunk to whole records, or lists them. The text from *used on starts the next.
     * STATUS_TRUNCATED: the last chunk stops short. */
    status (*cut)(size_t *used, void *layout, chunk *piece, error *err);
    status (*parse)(row_list *out, const chunk *piece, error *err);
    void (*close)(void *layout);
};

extern const feed_format csv_format; /* with any separator */
extern const feed_format tsv_format;
extern const feed_format hive_format;
extern const feed_format json_format;
extern const feed_format json_lines_format;
extern const feed_format xml_format;

/* NULL if there is none of that name. */
const feed_format *format_named(slice name);

const feed_format *format_recognise(slice head);

/* Past the white space and the lines of comment that a file starts with. */
size_t format_skip_preamble(slice head);

/* Moves the next step of `data.products` or `/rss/channel/item` out of *path. */
bool record_path_next(slice *step, slice *path);

/* Calls `visit` with each span as a row that has its text and line. */
typedef status (*span_visitor)(void *context, feed_row found, error *err);
status chunk_visit_spans(const chunk *piece, span_visitor visit, void *context, error *err);

void chunk_skip(chunk *piece, size_t length);
void chunk_free(chunk *piece);

/* These put the file and the line before the message, and return `result`. */
status chunk_blame(status result, const chunk *piece, size_t offset, error *err);
status chunk_blame_line(status result, const chunk *piece, uint64_t line, error *err);

#endif
