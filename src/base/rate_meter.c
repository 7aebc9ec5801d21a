#include "base/rate_meter.h"

#include "base/clock.h"
#include "base/memory.h"

enum { NANOSECONDS_PER_MICROSECOND = 1000, NANOSECONDS_PER_SECOND = 1000000000 };

int64_t rate_bucket_spend(rate_bucket *self, rate_limit limit, int64_t tokens)
{
    int64_t period = limit.seconds * NANOSECONDS_PER_SECOND;
    int64_t now = clock_microseconds() * NANOSECONDS_PER_MICROSECOND;
    int64_t full_at = self->full_at;
    int64_t later;

    do {
        later = MAXIMUM(full_at, now) + period / limit.count * tokens;
        if (later - now > period)
            return (later - now - period - 1) / NANOSECONDS_PER_SECOND + 1;
    } while (!atomic_compare_exchange_weak(&self->full_at, &full_at, later));
    return 0;
}
