/* How many requests each route had, with which status, and how long they took. Any thread may add
 * to them, and none takes a lock. */
#ifndef AISLE_API_REQUEST_COUNTS_H
#define AISLE_API_REQUEST_COUNTS_H

#include "api/scrape.h"

typedef struct request_counts request_counts;
struct route;

/* The caller calls free(). */
request_counts *request_counts_new(void);

/* `found` is NULL for a request that reached no route. */
void request_counts_add(request_counts *self, const struct route *found, unsigned code,
                        int64_t microseconds);

void request_counts_write(scrape *out, const request_counts *self);

#endif
