/* Writes Prometheus's text format. That wants each metric's samples together, so they are gathered
 * by its name, which gets `aisle_` in front. A scrape starts as {0}. */
#ifndef AISLE_API_SCRAPE_H
#define AISLE_API_SCRAPE_H

#include "base/string_table.h"

typedef struct scrape {
    string_table names;
    VECTOR(buffer) families;
    buffer labels; /* of the samples that come next */
} scrape;

void scrape_label(scrape *self, const char *name, const char *value);

/* A name that ends in `_total` is a counter's. */
void scrape_add(scrape *self, const char *name, const char *help, int64_t value);
void scrape_add_seconds(scrape *self, const char *name, const char *help, int64_t microseconds);

/* Writes all of a sample but its value. Only a histogram's have a `suffix` that is not empty. */
buffer *scrape_start(scrape *self, const char *name, const char *suffix, const char *help);
void scrape_write_count(buffer *out, int64_t value);
void scrape_write_seconds(buffer *out, int64_t microseconds);

/* Appends it all, and frees the scrape. */
void scrape_finish(buffer *out, scrape *self);

#endif
