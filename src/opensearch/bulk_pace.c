#include "opensearch/bulk_pace.h"

#include "base/memory.h"

enum {
    FIRST_BYTES = MIB,
    FEWEST_BYTES = 32 * KIB,
    MOST_BYTES = 8 * MIB,
    FIRST_PARALLEL = 3,
    PARALLEL_PER_NODE = 4,
    PARALLEL_BEHIND_ONE_URL = 8, /* which may be a load balancer's */
    QUICK_MS = 1500,
    SLOW_MS = 6000, /* requests then only wait in the cluster's queue, and fill its heap */
    BYTES_GROWTH = 4,
    LIMIT_GROWTH = 32,
};

bulk_pace bulk_pace_start(size_t listed_nodes)
{
    size_t most = MAXIMUM(listed_nodes * PARALLEL_PER_NODE, PARALLEL_BEHIND_ONE_URL);

    return (bulk_pace){.bytes = FIRST_BYTES,
                       .parallel = FIRST_PARALLEL,
                       .most_bytes = MOST_BYTES,
                       .most_parallel = MINIMUM(most, BULK_MOST_PARALLEL)};
}

static void speed_up(bulk_pace *self)
{
    self->most_bytes = MINIMUM(self->most_bytes + self->most_bytes / LIMIT_GROWTH + 1, MOST_BYTES);
    self->bytes += self->bytes / BYTES_GROWTH + 1;
    if (++self->quick_answers >= self->parallel && self->parallel < self->most_parallel) {
        self->parallel++;
        self->quick_answers = 0;
    }
}

static void slow_down(bulk_pace *self)
{
    self->bytes = MAXIMUM(self->bytes / 2, FEWEST_BYTES);
    self->parallel -= self->parallel / 2;
    self->quick_answers = 0;
    self->cuts++;
}

void bulk_pace_learn(bulk_pace *self, const bulk_sample *sample)
{
    if (sample->outcome == BULK_TOO_LARGE) {
        self->most_bytes = MINIMUM(self->most_bytes, sample->bytes / 2);
    } else if (sample->outcome == BULK_PUSHED_BACK || sample->took_ms > SLOW_MS) {
        if (sample->cuts == self->cuts)
            slow_down(self);
    } else if (sample->took_ms < QUICK_MS) {
        speed_up(self);
    }
    self->bytes = MINIMUM(self->bytes, self->most_bytes);
}
