#include "api/traffic.h"

#include "api/exchange.h"
#include "base/clock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#define MICROSECONDS_PER_MINUTE ((int64_t)SECONDS_PER_MINUTE * MICROSECONDS_PER_SECOND)

enum { MINUTES = 60, MOST_CATALOGS = 1000, CATALOG_SLOTS = 2048 };

/* Each doubling of the time has eight buckets, up to 67 s. */
enum { STEP_BITS = 3, STEPS = 1 << STEP_BITS, TIME_BITS = 26 };
enum { BUCKETS = (TIME_BITS - STEP_BITS + 1) * STEPS };

typedef struct minute_counts {
    atomic_int_least64_t minute; /* since 1970 */
    atomic_uint refused;
    atomic_uint errors;
    atomic_uint by_time[BUCKETS];
} minute_counts;

typedef struct catalog_traffic {
    char name[NAME_MAX_LENGTH + 1];
    minute_counts ring[MINUTES];
} catalog_traffic;

struct traffic {
    int64_t started_at;       /* in seconds since 1970 */
    int64_t clock_offset;     /* from clock_microseconds to the time of day */
    pthread_mutex_t changing; /* held to add a catalog or to start a minute */
    size_t catalog_count;
    _Atomic(catalog_traffic *) slots[CATALOG_SLOTS];
};

traffic *traffic_new(void)
{
    traffic *self = NEW(traffic);

    self->started_at = clock_now();
    self->clock_offset = clock_now_in_microseconds() - clock_microseconds();
    pthread_mutex_init(&self->changing, NULL);
    return self;
}

void traffic_free(traffic *self)
{
    for (size_t i = 0; i < CATALOG_SLOTS; i++)
        free(self->slots[i]);
    pthread_mutex_destroy(&self->changing);
    free(self);
}

/* NULL if it is not counted. *slot is then where it would go. */
static catalog_traffic *find_catalog(size_t *slot, traffic *self, slice name)
{
    for (*slot = slice_hash(name) % CATALOG_SLOTS;; *slot = (*slot + 1) % CATALOG_SLOTS) {
        catalog_traffic *found = self->slots[*slot];

        if (found == NULL || slice_is(name, found->name))
            return found;
    }
}

static catalog_traffic *add_catalog(traffic *self, slice name)
{
    size_t slot;

    pthread_mutex_lock(&self->changing);

    catalog_traffic *found = find_catalog(&slot, self, name);

    if (found == NULL && self->catalog_count < MOST_CATALOGS && name.length <= NAME_MAX_LENGTH) {
        found = NEW(catalog_traffic);
        memcpy(found->name, name.data, name.length);
        self->slots[slot] = found;
        self->catalog_count++;
    }
    pthread_mutex_unlock(&self->changing);
    return found;
}

static void start_minute(traffic *self, minute_counts *counts, int64_t minute)
{
    pthread_mutex_lock(&self->changing);
    if (counts->minute < minute) {
        counts->refused = 0;
        counts->errors = 0;
        for (size_t i = 0; i < BUCKETS; i++)
            counts->by_time[i] = 0;
        counts->minute = minute;
    }
    pthread_mutex_unlock(&self->changing);
}

static size_t bucket_of(int64_t microseconds)
{
    uint64_t time = (uint64_t)MINIMUM(microseconds, (INT64_C(1) << TIME_BITS) - 1);
    size_t doublings = (size_t)(63 - __builtin_clzll(time | STEPS)) - STEP_BITS;

    return doublings * STEPS + (time >> doublings);
}

static int64_t longest_in(size_t bucket)
{
    size_t doublings = bucket < STEPS ? 0 : bucket / STEPS - 1;

    return (int64_t)((bucket - doublings * STEPS + 1) << doublings) - 1;
}

void traffic_add(traffic *self, slice catalog_name, unsigned code, int64_t started, int64_t ended)
{
    int64_t minute = (ended + self->clock_offset) / MICROSECONDS_PER_MINUTE;
    size_t slot;
    catalog_traffic *counted = find_catalog(&slot, self, catalog_name);

    if (counted == NULL && code < HTTP_BAD_REQUEST)
        counted = add_catalog(self, catalog_name);
    if (counted == NULL)
        return;

    minute_counts *counts = &counted->ring[minute % MINUTES];

    if (counts->minute != minute)
        start_minute(self, counts, minute);
    counts->by_time[bucket_of(ended - started)]++;
    if (code >= HTTP_INTERNAL_ERROR)
        counts->errors++;
    else if (code >= HTTP_BAD_REQUEST)
        counts->refused++;
}

typedef struct tally {
    int64_t requests;
    int64_t refused;
    int64_t errors;
    int64_t by_time[BUCKETS];
} tally;

static void tally_add(tally *sum, const minute_counts *counts)
{
    sum->refused += counts->refused;
    sum->errors += counts->errors;
    for (size_t i = 0; i < BUCKETS; i++) {
        unsigned count = counts->by_time[i];

        sum->by_time[i] += count;
        sum->requests += count;
    }
}

/* In milliseconds, and NULL without requests. */
static json_object *percentile_of(const tally *sum, int64_t percent)
{
    char text[sizeof "-9223372036854775808.000"];
    size_t bucket = 0;

    if (sum->requests == 0)
        return NULL;
    for (int64_t seen = sum->by_time[0]; seen * 100 < sum->requests * percent;)
        seen += sum->by_time[++bucket];

    double milliseconds = (double)longest_in(bucket) / MICROSECONDS_PER_MILLISECOND;

    snprintf(text, sizeof text, "%.3f", milliseconds);
    return json_object_new_double_s(milliseconds, text);
}

static void tally_describe(json_object *out, const tally *sum)
{
    json_set_integer(out, "requests", sum->requests);
    json_set_integer(out, "refused", sum->refused);
    json_set_integer(out, "errors", sum->errors);
    json_object_object_add(out, "p50_ms", percentile_of(sum, 50));
    json_object_object_add(out, "p95_ms", percentile_of(sum, 95));
    json_object_object_add(out, "p99_ms", percentile_of(sum, 99));
}

json_object *traffic_report(traffic *self, slice catalog_name, int64_t now)
{
    int64_t last = (now + self->clock_offset) / MICROSECONDS_PER_MINUTE;
    int64_t first = last - MINUTES + 1;
    json_object *report = json_object_new_object();
    json_object *minutes = json_object_new_array();
    size_t slot;
    const catalog_traffic *counted = find_catalog(&slot, self, catalog_name);
    tally hour = {0};

    for (int64_t minute = first; minute <= last; minute++) {
        json_object *entry = json_append_object(minutes);
        tally own = {0};

        if (counted != NULL && counted->ring[minute % MINUTES].minute == minute) {
            tally_add(&own, &counted->ring[minute % MINUTES]);
            tally_add(&hour, &counted->ring[minute % MINUTES]);
        }
        json_set_time(entry, "at", minute * SECONDS_PER_MINUTE);
        tally_describe(entry, &own);
    }
    json_set_time(report, "since", MAXIMUM(first * SECONDS_PER_MINUTE, self->started_at));
    tally_describe(report, &hour);
    json_object_object_add(report, "minutes", minutes);
    return report;
}
