/* Tells one proxy, such as Varnish, which answers to forget. It watches what the server serves, so
 * any process's change counts, and it has a thread of its own, so no write has to wait. */
#ifndef AISLE_JOBS_PURGER_H
#define AISLE_JOBS_PURGER_H

#include "search/service.h"

typedef struct purger purger;

/* All of it outlives the purger. */
typedef struct purger_options {
    const char *url;
    const char *data_folder;
    search_service *service;
    void (*log)(const char *message);

    /* Once it returns, the server answers by the `api` settings that are stored. */
    void (*catch_up)(const void *context);
    const void *context;
} purger_options;

/* The caller stops *out, which is NULL after a failure. */
status purger_start(purger **out, const purger_options *options, error *err);

/* Makes one last try at what is still to be purged. */
void purger_stop(purger *self);

/* Has it look now, and not at its next tick. It gives the number of that look. */
uint64_t purger_wake(purger *self);

/* Until that look is over, or `deadline` on clock_microseconds. Not at all while the proxy
 * leaves purges unanswered. */
void purger_wait(purger *self, uint64_t look_number, int64_t deadline);

typedef struct purge_counts {
    const char *origin; /* of the URL, without its secrets */
    uint64_t purges;
    uint64_t failures;
    uint64_t pending; /* catalogs with a purge, or its repeat, still to send */
} purge_counts;

purge_counts purger_counts(const purger *self);

#endif
