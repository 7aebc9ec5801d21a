/* Rate limits, without a lock. */
#ifndef AISLE_BASE_RATE_METER_H
#define AISLE_BASE_RATE_METER_H

#include <stdatomic.h>
#include <stdint.h>

/* So many in so many seconds, which may all come at once. */
typedef struct rate_limit {
    int64_t count;
    int64_t seconds;
} rate_limit;

/* A bucket of tokens, kept as the nanosecond at which it is full again. It starts as {0}. */
typedef struct rate_bucket {
    _Atomic int64_t full_at;
} rate_bucket;

/* Takes up to the limit's count. Zero if the bucket had them. Otherwise it takes none, and gives
 * the seconds after which it will have. */
int64_t rate_bucket_spend(rate_bucket *self, rate_limit limit, int64_t tokens);

#endif
