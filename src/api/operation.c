#include "api/operation.h"

#include "api/log_line.h"
#include "base/clock.h"
#include "base/parallel.h"

/* Writes mostly wait for the disk, and the more of them wait together, the fewer commits it takes.
 */
enum { WRITE_WORKERS = 256, SEARCH_WORKERS_PER_EXPORT_WORKER = 2, FEWEST_WORKERS = 2 };

operation *operation_new(const operation_settings *settings, const char *data_folder,
                         http_logger log)
{
    operation *self = NEW(operation);
    size_t workers = (size_t)settings->workers;
    size_t for_exports = MAXIMUM(workers / SEARCH_WORKERS_PER_EXPORT_WORKER, FEWEST_WORKERS);
    size_t waiting = (size_t)settings->queue;

    self->settings = settings;
    lane_open(&self->lanes[LANE_SEARCH],
              (queue_limits){workers, waiting, settings->shed_ms * MICROSECONDS_PER_MILLISECOND,
                             settings->degrade_ms * MICROSECONDS_PER_MILLISECOND,
                             parallel_cores()});
    lane_open(&self->lanes[LANE_EXPORT], (queue_limits){for_exports, .waiting = waiting});
    lane_open(&self->lanes[LANE_WRITE], (queue_limits){WRITE_WORKERS, .waiting = waiting});
    self->requests = request_counts_new();
    self->shoppers = traffic_new();
    self->log = log_writer_new();
    self->alerts = overload_alerts_new(data_folder, log);
    return self;
}

void operation_free(operation *self)
{
    overload_alerts_free(self->alerts);
    log_writer_free(self->log);
    traffic_free(self->shoppers);
    free(self->requests);
    for (lane_name name = LANE_SEARCH; name < LANE_COUNT; name++)
        lane_close(&self->lanes[name]);
    free(self);
}

void operation_note(operation *self, const http_request *request, const http_reply *reply)
{
    const request_record *record = request->record;
    int64_t now = clock_microseconds();
    buffer line = {0};

    request_counts_add(self->requests, record->route, reply->code, now - record->started);
    if (record->shop[0] != '\0')
        traffic_add(self->shoppers, slice_of(record->shop), reply->code, record->started, now);
    if (self->settings->logs_requests) {
        log_line_of_request(&line, request, reply);
        log_writer_send(self->log, &line);
    }
}

static void write_lane(scrape *out, lane_counts counts)
{
    static const char *const reasons[TICKET_STATE_COUNT] = {
        [TICKET_FULL] = "full", [TICKET_SHED] = "shed", [TICKET_LATE] = "deadline"};
    size_t shared = out->labels.length;

    scrape_add(out, "lane_workers", "Requests that may run at once.", (int64_t)counts.workers);
    scrape_add(out, "lane_running", "Requests that run now.", (int64_t)counts.running);
    scrape_add(out, "lane_waiting", "Requests that wait now.", (int64_t)counts.waiting);
    scrape_add(out, "lane_admitted_total", "Requests that got a worker.",
               (int64_t)counts.entries[TICKET_RUNNING]);
    scrape_add_seconds(out, "lane_wait_seconds_total", "The time that requests waited.",
                       counts.waited);
    scrape_add(out, "lane_trips_total", "Times that a key, or some of its clients, was shed.",
               (int64_t)counts.trips);
    for (ticket_state state = TICKET_FULL; state < TICKET_STATE_COUNT; state++) {
        scrape_label(out, "reason", reasons[state]);
        scrape_add(out, "lane_refused_total", "Requests that got no worker.",
                   (int64_t)counts.entries[state]);
        out->labels.length = shared;
    }
}

void operation_write_metrics(scrape *out, operation *self)
{
    static const char *const lane_names[LANE_COUNT] = {
        [LANE_SEARCH] = "search", [LANE_EXPORT] = "export", [LANE_WRITE] = "write"};

    request_counts_write(out, self->requests);
    for (lane_name name = LANE_SEARCH; name < LANE_COUNT; name++) {
        buffer_clear(&out->labels);
        scrape_label(out, "lane", lane_names[name]);
        write_lane(out, lane_count(&self->lanes[name]));
    }
    buffer_clear(&out->labels);
    scrape_add(out, "degraded_total", "Requests that were given the cheaper plan.", self->degraded);
    scrape_add(out, "queries_stopped_total", "Queries that were stopped at their deadline.",
               self->stopped);
    scrape_add(out, "slow_queries_total", "Queries that went into the slow-query log.", self->slow);
    scrape_add(out, "connections", "Open connections.", (int64_t)self->connections.count);
    scrape_add(out, "connections_cut_off_total", "Those that were cut off as idle or too slow.",
               (int64_t)self->connections.cut_off);
    scrape_add(out, "log_lines_dropped_total", "Lines that the log's reader was too slow for.",
               (int64_t)log_writer_dropped(self->log));
    scrape_add(out, "draining", "1 once the server has been told to stop.", self->is_draining);
}
