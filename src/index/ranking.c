#include "index/ranking.h"

#include "base/integer_sort.h"
#include "index/position.h"
#include "index/shortlist.h"

#define KEY_SET_ASIDE INT64_MAX
#define RANK_UNKNOWN SIZE_MAX

/* Finding a rank costs about as much as comparing this many ids. */
enum { FEW_TIES = 12 };

/* A hit that the offers of the segment being searched are held against. */
typedef struct landmark {
    bool is_set;
    candidate hit;
    size_t rank; /* the one that it would have in this segment, or RANK_UNKNOWN */
    size_t ties; /* so far in this segment */
} landmark;

struct ranking {
    search *within;
    sort_keys sort;
    uint64_t total;
    int64_t *keys;
    landmark after;
    landmark bar; /* the worst of the best, once there are enough */
    shortlist list;
    VECTOR(candidate) split_hits; /* the best of each run of a split product */
    VECTOR(uint64_t) split_order; /* its product's number, then its place among those */
};

status ranking_new(ranking **out, search *self, error *err)
{
    const engine_query *query = self->query;
    ranking *best = ARENA_NEW(self->pool, ranking);

    *out = best;
    best->within = self;
    best->list = shortlist_make(
        &best->sort, query->limit > 0 ? query->offset + query->limit + 1 : 0, self->pool);
    best->keys = ARENA_ARRAY(self->pool, int64_t, self->largest_part);
    sort_keys_prepare(&best->sort, self);
    if (query->after.length == 0)
        return STATUS_OK;
    if (!position_read(&best->after.hit, self, &best->sort))
        return error_set(err, STATUS_EXPIRED, "the cursor is from another index; search again");
    best->after.is_set = true;
    return STATUS_OK;
}

bool ranking_needs_scores(const ranking *best)
{
    const engine_query *query = best->within->query;

    for (size_t i = 0; best->list.wanted > 0 && i < query->sort_count; i++) {
        if (query->sort[i].by_relevance)
            return true;
    }
    return false;
}

bool ranking_only_counts(const ranking *best)
{
    return best->list.wanted == 0 && best->within->split_offers == NULL;
}

static size_t landmark_rank(const ranking *best, landmark *mark)
{
    const segment *home = candidate_segment(&best->sort, &mark->hit);

    if (mark->hit.part == best->within->part_number)
        return mark->hit.rank;
    if (mark->rank == RANK_UNKNOWN)
        mark->rank = segment_rank_of(best->within->segment, segment_source(home, mark->hit.offer),
                                     segment_id(home, mark->hit.offer));
    return mark->rank;
}

static inline bool precedes_landmark(const ranking *best, const candidate *hit, landmark *mark)
{
    int order = candidate_compare_keys(&best->sort, hit, &mark->hit);

    if (order != 0)
        return order < 0;
    if (mark->rank == RANK_UNKNOWN && mark->ties++ < FEW_TIES)
        return candidate_precedes(&best->sort, hit, &mark->hit);
    return hit->rank < landmark_rank(best, mark);
}

static void consider(ranking *best, candidate hit)
{
    landmark *after = &best->after;

    if (best->bar.is_set && !precedes_landmark(best, &hit, &best->bar))
        return;
    if (after->is_set && (precedes_landmark(best, &hit, after) ||
                          (hit.part == after->hit.part && hit.offer == after->hit.offer)))
        return;
    shortlist_push(&best->list, hit);
    if (best->list.fresh_count == best->list.wanted)
        best->bar = (landmark){true, best->list.fresh[0], RANK_UNKNOWN, 0};
}

/* By the ends of runs, which are in the cache. */
static inline bool shares_run_with_next(const segment *offers, const uint16_t *listed)
{
    return bitset_next(offers->run_ends, bitset_words(listed[1]), listed[0]) >= listed[1];
}

/* The best offer of the hit that the match at `at` belongs to. *end is where the next hit starts.
 */
static candidate hit_at(size_t *end, const ranking *best, const match_list *matches,
                        const float *scores, size_t at)
{
    const search *self = best->within;
    candidate chosen = {0};
    size_t start = at;

    *end = at + 1;
    if (self->query->by_product) {
        while (start > 0 && shares_run_with_next(self->segment, matches->offers + start - 1))
            start--;
        while (*end < matches->set.count &&
               shares_run_with_next(self->segment, matches->offers + *end - 1))
            ++*end;
    }
    for (size_t i = start; i < *end; i++) {
        uint16_t offer_number = matches->offers[i];
        candidate hit = {self->query->sort_count > 0 ? best->keys[i] : 0,
                         scores != NULL ? scores[i] : 0, self->part_number, offer_number,
                         self->segment->ranks[offer_number]};

        if (i == start || candidate_precedes(&best->sort, &hit, &chosen))
            chosen = hit;
    }
    return chosen;
}

/* Returns where the next hit starts. */
static size_t set_aside(ranking *best, const match_list *matches, const float *scores, size_t at)
{
    const search *self = best->within;
    uint64_t split = self->part->splits[self->segment->run_of[matches->offers[at]]];
    size_t end;

    VECTOR_PUSH(&best->split_order, split << 32 | best->split_hits.count);
    VECTOR_PUSH(&best->split_hits, hit_at(&end, best, matches, scores, at));
    for (size_t i = at; i < end; i++)
        best->keys[i] = KEY_SET_ASIDE;
    best->total--;
    return end;
}

static void set_splits_aside(ranking *best, const match_list *matches, const match_list *split,
                             const float *scores)
{
    const ranked_bits *set = &matches->set;

    for (size_t i = 0, end = 0; i < split->set.count; i++) {
        size_t word = split->offers[i] / WORD_BITS;
        uint64_t earlier = ((uint64_t)1 << split->offers[i] % WORD_BITS) - 1;
        size_t at = set->before[word] + (size_t)__builtin_popcountll(set->bits[word] & earlier);

        if (at >= end)
            end = set_aside(best, matches, scores, at);
    }
}

/* No offer with a higher key can be among the best. */
static int64_t highest_key(ranking *best)
{
    if (!best->bar.is_set)
        return SORT_KEY_MISSING;
    return best->within->query->sort_count > 0 ? best->bar.hit.key
                                               : (int64_t)landmark_rank(best, &best->bar);
}

void ranking_count(ranking *best, const match_list *matches)
{
    const search *self = best->within;

    best->total +=
        self->query->by_product ? match_list_count_runs(matches, self) : matches->set.count;
}

bool ranking_score_bar(float *out, const ranking *best)
{
    const engine_query *query = best->within->query;

    if (query->sort_count == 0 || !query->sort->by_relevance || best->list.wanted == 0 ||
        best->list.kept_count < best->list.wanted)
        return false;
    *out = best->list.kept[best->list.wanted - 1].score;
    return true;
}

bool ranking_is_by_price(const ranking *best)
{
    const engine_query *query = best->within->query;

    return best->list.wanted > 0 && query->sort_count > 0 && !query->sort->by_relevance &&
           query->sort->which.id == FIELD_PRICE;
}

bool ranking_narrow(uint64_t *bits, const ranking *best)
{
    const search *self = best->within;
    size_t words = self->segment->words;

    if (best->list.wanted == 0)
        return false;
    if (!ranking_is_by_price(best) || best->list.kept_count < best->list.wanted ||
        best->list.kept[best->list.wanted - 1].key == SORT_KEY_MISSING)
        return true;

    int64_t bar = best->list.kept[best->list.wanted - 1].key;
    amount_range hopeful =
        self->query->sort->descending ? (amount_range){-bar, AMOUNT_LIMIT} : (amount_range){0, bar};

    for (size_t start = 0; start < words; start += KERNEL_BLOCK_WORDS) {
        amount_range bounds = self->prices->bounds[start / KERNEL_BLOCK_WORDS];

        if (bounds.least > hopeful.most || bounds.most < hopeful.least)
            bitset_clear(bits + start, MINIMUM(words - start, KERNEL_BLOCK_WORDS));
    }
    return self->run->keep_within(bits, words, self->prices->price, hopeful.least, hopeful.most);
}

/* Takes several at once, so that the waits for their ranks overlap. Returns where it got to. */
static size_t consider_next(ranking *best, const match_list *matches, const float *scores,
                            size_t at)
{
    enum { AT_ONCE = 32 };
    const search *self = best->within;
    int64_t highest = highest_key(best);
    size_t found[AT_ONCE];
    size_t count = 0;
    size_t end = 0;

    while (count < AT_ONCE && (at = self->run->find_at_most(best->keys, at, matches->set.count,
                                                            highest)) < matches->set.count) {
        prefetch(&self->segment->ranks[matches->offers[at]]);
        found[count++] = at++;
    }
    for (size_t i = 0; i < count; i++) {
        if (found[i] >= end && best->keys[found[i]] <= highest_key(best))
            consider(best, hit_at(&end, best, matches, scores, found[i]));
    }
    return MAXIMUM(at, end);
}

void ranking_add(ranking *best, const match_list *matches, const match_list *split,
                 const float *scores)
{
    size_t count = matches->set.count;

    if (best->list.wanted > 0)
        sort_keys_fill(best->keys, &best->sort, matches, scores);
    else
        memset(best->keys, 0, count * sizeof *best->keys);
    if (split != NULL)
        set_splits_aside(best, matches, split, scores);
    if (best->list.wanted == 0)
        return;
    best->after.rank = RANK_UNKNOWN;
    best->after.ties = 0;
    if (best->list.kept_count == best->list.wanted)
        best->bar = (landmark){true, best->list.kept[best->list.wanted - 1], RANK_UNKNOWN, 0};
    for (size_t at = 0; at < count;)
        at = consider_next(best, matches, scores, at);
    shortlist_merge(&best->list);
}

static bool split_may_be_kept(const ranking *best, const candidate *hit)
{
    return best->list.wanted > 0 &&
           (best->list.kept_count < best->list.wanted ||
            candidate_precedes(&best->sort, hit, &best->list.kept[best->list.wanted - 1])) &&
           (best->list.fresh_count < best->list.wanted ||
            candidate_precedes(&best->sort, hit, &best->list.fresh[0])) &&
           (!best->after.is_set || candidate_precedes(&best->sort, &best->after.hit, hit));
}

static void add_splits(ranking *best)
{
    size_t count = best->split_order.count;

    if (count == 0)
        return;
    VECTOR_RESERVE(&best->split_order, count);

    uint64_t *order = best->split_order.items;

    integer_sort(order, order + count, count);
    for (size_t start = 0, end; start < count; start = end) {
        const candidate *chosen = &best->split_hits.items[(uint32_t)order[start]];

        for (end = start + 1; end < count && order[end] >> 32 == order[start] >> 32; end++) {
            const candidate *other = &best->split_hits.items[(uint32_t)order[end]];

            chosen = best->list.wanted > 0 && candidate_precedes(&best->sort, other, chosen)
                         ? other
                         : chosen;
        }
        best->total++;
        if (split_may_be_kept(best, chosen))
            shortlist_push(&best->list, *chosen);
    }
    shortlist_merge(&best->list);
    free(order);
    free(best->split_hits.items);
}

const candidate *ranking_finish(engine_result *out, ranking *best)
{
    const engine_query *query = best->within->query;

    add_splits(best);

    size_t skipped = MINIMUM(query->offset, best->list.kept_count);

    out->total = best->total;
    out->hit_count = MINIMUM(query->limit, best->list.kept_count - skipped);
    if (best->list.wanted > 0 && best->list.kept_count == best->list.wanted)
        out->position = position_write(best->within, &best->list.kept[best->list.wanted - 2]);
    return best->list.kept + skipped;
}
