/* How each plugin has fared in this process, by name, through every reload. */
#ifndef AISLE_SEARCH_PLUGIN_COUNTS_H
#define AISLE_SEARCH_PLUGIN_COUNTS_H

#include "base/string_table.h"

#include <pthread.h>

typedef struct plugin_count {
    uint64_t calls; /* the next two are among them */
    uint64_t failures;
    uint64_t overruns;
    int64_t last_error_at; /* zero before the first */
    error last_error;
} plugin_count;

/* Any thread may use it. */
typedef struct plugin_counts {
    pthread_mutex_t lock;
    string_table names;
    VECTOR(plugin_count) items;
} plugin_counts;

void plugin_counts_start(plugin_counts *out);
void plugin_counts_free(plugin_counts *self);

/* The outcome is that of sandbox_run. */
void plugin_counts_add(plugin_counts *self, const char *name, status outcome, const error *cause);
void plugin_counts_get(plugin_count *out, plugin_counts *self, const char *name);

#endif
