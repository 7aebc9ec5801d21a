/* What is remembered for a source, checked and ready to use. */
#ifndef AISLE_FEED_SETTINGS_H
#define AISLE_FEED_SETTINGS_H

#include "feed/format.h"
#include "feed/rules.h"

typedef struct feed_settings {
    const feed_format *format; /* or NULL */
    const char *encoding;      /* or NULL */
    const char *record_path;   /* or NULL */
    table_settings table;
    notation numbers; /* the locale's, or NOTATION_UNKNOWN */
    notation dates;
    bool knows_schema;
    rule_list edits;
    recipe rules; /* before anything is known of the feed */
} feed_settings;

/* `json` may be NULL, and so may `schema`, as for stage_check_settings. *out borrows from it and
 * from `pool`. */
status feed_settings_read(feed_settings *out, json_object *json, const field_schema *schema,
                          arena *pool, error *err);

/* Sets only `numbers` and `dates`. */
status feed_settings_read_locale(feed_settings *out, const char *value, error *err);

#endif
