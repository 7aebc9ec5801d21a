#ifndef AISLE_BASE_CLOCK_H
#define AISLE_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

enum { SECONDS_PER_MINUTE = 60, SECONDS_PER_HOUR = 3600, SECONDS_PER_DAY = 86400 };

enum { MICROSECONDS_PER_MILLISECOND = 1000, MICROSECONDS_PER_SECOND = 1000000 };

static inline int64_t clock_now_in_microseconds(void)
{
    struct timespec instant;

    clock_gettime(CLOCK_REALTIME, &instant);
    return (int64_t)instant.tv_sec * MICROSECONDS_PER_SECOND + instant.tv_nsec / 1000;
}

/* Seconds since 1970 in UTC. time() lags by a tick, and a campaign starts on the second. */
static inline int64_t clock_now(void)
{
    return clock_now_in_microseconds() / MICROSECONDS_PER_SECOND;
}

/* Microseconds on a clock that never steps, for measuring. */
static inline int64_t clock_microseconds(void)
{
    struct timespec instant;

    clock_gettime(CLOCK_MONOTONIC, &instant);
    return (int64_t)instant.tv_sec * 1000000 + instant.tv_nsec / 1000;
}

static inline int64_t clock_milliseconds(void)
{
    return clock_microseconds() / MICROSECONDS_PER_MILLISECOND;
}

static inline struct timespec clock_timespec(int64_t microseconds)
{
    return (struct timespec){microseconds / MICROSECONDS_PER_SECOND,
                             microseconds % MICROSECONDS_PER_SECOND * 1000};
}

#endif
