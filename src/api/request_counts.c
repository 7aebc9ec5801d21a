#include "api/request_counts.h"

#include "api/routes.h"

#include <stdatomic.h>
#include <stdio.h>

#define DURATION "request_duration_seconds"

static const struct {
    int64_t microseconds;
    const char *label;
} bounds[] = {
    {250, "0.00025"}, {1000, "0.001"},  {2500, "0.0025"}, {5000, "0.005"},     {10000, "0.01"},
    {20000, "0.02"},  {50000, "0.05"},  {100000, "0.1"},  {200000, "0.2"},     {500000, "0.5"},
    {1000000, "1"},   {2500000, "2.5"}, {10000000, "10"}, {INT64_MAX, "+Inf"},
};

enum { FIRST_CODE = 200, CODE_COUNT = 400 };

typedef struct route_counts {
    atomic_int_least64_t microseconds;
    atomic_int_least64_t by_time[COUNT_OF(bounds)];
    atomic_int_least64_t by_code[CODE_COUNT];
} route_counts;

struct request_counts {
    size_t route_count;
    route_counts of[]; /* and one more, for requests without a route */
};

request_counts *request_counts_new(void)
{
    size_t count = 0;

    while (routes[count].method != NULL)
        count++;

    request_counts *self = memory_zeroed(1, sizeof *self + (count + 1) * sizeof(route_counts));

    self->route_count = count;
    return self;
}

void request_counts_add(request_counts *self, const route *found, unsigned code,
                        int64_t microseconds)
{
    route_counts *counts = &self->of[found != NULL ? (size_t)(found - routes) : self->route_count];
    size_t bucket = 0;

    ASSERT(code >= FIRST_CODE && code < FIRST_CODE + CODE_COUNT);
    while (microseconds > bounds[bucket].microseconds)
        bucket++;
    counts->microseconds += microseconds;
    counts->by_time[bucket]++;
    counts->by_code[code - FIRST_CODE]++;
}

static bool write_codes(scrape *out, const route_counts *counts)
{
    size_t shared = out->labels.length;
    bool has_any = false;

    for (int i = 0; i < CODE_COUNT; i++) {
        char code[sizeof "-2147483648"];

        if (counts->by_code[i] == 0)
            continue;
        snprintf(code, sizeof code, "%d", FIRST_CODE + i);
        scrape_label(out, "status", code);
        scrape_add(out, "requests_total", "Requests that were answered.", counts->by_code[i]);
        out->labels.length = shared;
        has_any = true;
    }
    return has_any;
}

static void write_histogram(scrape *out, const route_counts *counts)
{
    static const char help[] = "From the end of a request to the start of its answer.";
    size_t shared = out->labels.length;
    int64_t total = 0;

    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        total += counts->by_time[i];
        scrape_label(out, "le", bounds[i].label);
        scrape_write_count(scrape_start(out, DURATION, "_bucket", help), total);
        out->labels.length = shared;
    }
    scrape_write_seconds(scrape_start(out, DURATION, "_sum", help), counts->microseconds);
    scrape_write_count(scrape_start(out, DURATION, "_count", help), total);
}

void request_counts_write(scrape *out, const request_counts *self)
{
    for (size_t i = 0; i <= self->route_count; i++) {
        bool is_route = i < self->route_count;

        buffer_clear(&out->labels);
        scrape_label(out, "method", is_route ? routes[i].method : "other");
        scrape_label(out, "route", is_route ? routes[i].path : "other");
        if (write_codes(out, &self->of[i]))
            write_histogram(out, &self->of[i]);
    }
}
