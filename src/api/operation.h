/* What a server keeps in order to stay up under load and to be watched: its lanes, counts and log.
 */
#ifndef AISLE_API_OPERATION_H
#define AISLE_API_OPERATION_H

#include "api/connection_watch.h"
#include "api/lane.h"
#include "api/log_writer.h"
#include "api/operation_settings.h"
#include "api/overload_alerts.h"
#include "api/request_counts.h"
#include "api/traffic.h"

typedef struct operation {
    const operation_settings *settings;
    lane lanes[LANE_COUNT];       /* from LANE_SEARCH on */
    connection_watch connections; /* which the HTTP server starts and stops */
    request_counts *requests;
    traffic *shoppers;
    log_writer *log;
    overload_alerts *alerts;
    atomic_int_least64_t degraded;
    atomic_int_least64_t stopped;
    atomic_int_least64_t slow;
    atomic_bool is_draining;
} operation;

/* The arguments must outlive it. */
operation *operation_new(const operation_settings *settings, const char *data_folder,
                         http_logger log);
void operation_free(operation *self);

/* Counts and logs a request whose answer is ready. */
void operation_note(operation *self, const http_request *request, const http_reply *reply);

void operation_write_metrics(scrape *out, operation *self);

#endif
