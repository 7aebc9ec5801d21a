/* The order of hits, as integers that rise whatever the direction of the sort. */
#ifndef AISLE_INDEX_SORT_KEYS_H
#define AISLE_INDEX_SORT_KEYS_H

#include "index/distances.h"
#include "index/match_list.h"

/* No key is higher, which leaves INT64_MAX free for a caller to mark offers with. */
#define SORT_KEY_MISSING (INT64_MAX - 1)

/* An offer with all that it takes to compare it with another. */
typedef struct candidate {
    int64_t key; /* of the first term of the sort */
    float score;
    uint32_t part;
    uint16_t offer;
    uint16_t rank;
} candidate;

typedef struct sort_keys {
    const search *within;
    const field_order *orders[SORT_MAX_TERMS];   /* NULL for relevance, prices and distances */
    const placed_offers *placed[SORT_MAX_TERMS]; /* by part, for distances */
} sort_keys;

void sort_keys_prepare(sort_keys *out, search *self);

/* The first term's key for each of the offers; with no terms, their ranks. */
void sort_keys_fill(int64_t *keys, const sort_keys *sort, const match_list *matches,
                    const float *scores);

/* The key of one term. The hit's part has been priced. */
int64_t sort_key_of(const sort_keys *sort, size_t level, const candidate *hit);

/* By the terms of the sort after the first. Both parts have been priced. */
int sort_keys_compare_rest(const sort_keys *sort, const candidate *left, const candidate *right);

static inline const segment *candidate_segment(const sort_keys *sort, const candidate *hit)
{
    return sort->within->index->parts[hit->part].segment;
}

static inline int candidate_compare_keys(const sort_keys *sort, const candidate *left,
                                         const candidate *right)
{
    if (left->key != right->key || sort->within->query->sort_count <= 1)
        return COMPARE(left->key, right->key);
    return sort_keys_compare_rest(sort, left, right);
}

static inline bool candidate_precedes(const sort_keys *sort, const candidate *left,
                                      const candidate *right)
{
    int order = candidate_compare_keys(sort, left, right);

    if (order != 0 || left->part == right->part)
        return order != 0 ? order < 0 : left->rank < right->rank;
    order = slice_compare(segment_source(candidate_segment(sort, left), left->offer),
                          segment_source(candidate_segment(sort, right), right->offer));
    if (order == 0)
        order = slice_compare(segment_id(candidate_segment(sort, left), left->offer),
                              segment_id(candidate_segment(sort, right), right->offer));
    return order < 0;
}

#endif
