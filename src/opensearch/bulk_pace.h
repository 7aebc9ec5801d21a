/* How large bulk requests should be, and how many should be under way. It has no clock or lock. */
#ifndef AISLE_OPENSEARCH_BULK_PACE_H
#define AISLE_OPENSEARCH_BULK_PACE_H

#include <stddef.h>
#include <stdint.h>

enum { BULK_MOST_PARALLEL = 32 };

typedef struct bulk_pace {
    size_t bytes;
    size_t parallel;
    size_t most_bytes; /* lowered by a 413, and slowly raised again */
    size_t most_parallel;
    size_t quick_answers; /* since `parallel` last changed */
    uint64_t cuts;
} bulk_pace;

typedef enum bulk_outcome { BULK_TAKEN, BULK_PUSHED_BACK, BULK_TOO_LARGE } bulk_outcome;

typedef struct bulk_sample {
    bulk_outcome outcome;
    size_t bytes;
    int64_t took_ms;
    uint64_t cuts; /* the pace's, as it was sent: requests that suffer together cause one cut */
} bulk_sample;

bulk_pace bulk_pace_start(size_t listed_nodes);

/* After BULK_TOO_LARGE, `bytes` is less than the sample's. */
void bulk_pace_learn(bulk_pace *self, const bulk_sample *sample);

#endif
