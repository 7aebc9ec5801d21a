#include "index/part_ranking.h"

#include "base/integer_sort.h"
#include "index/score_bounds.h"

/* Leaving some out by their titles, or by their impacts, costs about as much as ranking so many. */
enum { FEW_FOR_TITLES = 192, FEW_FOR_IMPACTS = 512 };

enum { SAMPLE_RUNS = 256, SAMPLED_ABOVE_OFFERS = 1024 };

struct part_ranking {
    ranking *best;
    text_score *scores;
    score_bounds *bounds; /* NULL unless the order is by the score of some words */
    float *promises;      /* the most that each part can score */
    match_list *matches;
    match_list *split;
    bool has_sampled;
};

part_ranking *part_ranking_new(search *self, ranking *best, text_score *scores)
{
    part_ranking *job = ARENA_NEW(self->pool, part_ranking);

    *job = (part_ranking){best, scores,
                          .promises = ARENA_ZEROED(self->pool, float, self->index->count)};
    if (scores != NULL && self->query->sort->by_relevance && self->query->text.count > 0)
        job->bounds = text_score_bounds(scores, self);
    return job;
}

void part_ranking_order(uint32_t *parts, size_t count, part_ranking *job, search *self)
{
    if (job->bounds == NULL)
        return;

    uint64_t *order = ARENA_ARRAY(self->pool, uint64_t, 2 * count);

    for (size_t i = 0; i < count; i++)
        score_bounds_prefetch(job->bounds, self, parts[i]);
    for (size_t i = 0; i < count; i++) {
        search_enter_part(self, parts[i]);
        job->promises[parts[i]] = score_bounds_survey(job->bounds, self);
        order[i] = (uint64_t)(score_key(job->promises[parts[i]]) + INT32_MAX) << 32 | parts[i];
    }
    integer_sort(order, order + count, count);
    for (size_t i = 0; i < count; i++)
        parts[i] = (uint32_t)order[i];
}

static size_t count_of(const search *self, const uint64_t *bits)
{
    return self->run->count_common(bits, bits, self->segment->words);
}

/* Zero if any score may do. */
static float score_bar(const part_ranking *job)
{
    float bar;

    return job->bounds != NULL && ranking_score_bar(&bar, job->best) ? bar : 0;
}

/* Takes out of `bits` some that cannot be among the best. False if none is left. */
static bool keep_hopeful(uint64_t *bits, const part_ranking *job, search *self)
{
    float bar = score_bar(job);

    if (bar == 0)
        return ranking_narrow(bits, job->best);
    if (!score_bounds_keep_short(bits, job->bounds, self, bar))
        return false;
    return count_of(self, bits) <= FEW_FOR_IMPACTS ||
           score_bounds_keep_strong(bits, job->bounds, self, bar);
}

static void rank_listed(const part_ranking *job, search *self, const match_list *split)
{
    match_list *matches = job->matches;

    match_list_complete(matches, self);
    if (matches->set.count > 0)
        ranking_add(job->best, matches, split,
                    job->scores != NULL
                        ? text_score_matches(job->scores, self, matches, score_bar(job))
                        : NULL);
}

/* `bits` has all of a product's matches in this segment's run of it, or none. It is changed. */
static void rank_offers(const part_ranking *job, search *self, uint64_t *bits)
{
    match_list *split = match_list_fill_split(job->split, self, bits);
    bool has_split = split != NULL && split->set.count > 0;

    if (!keep_hopeful(bits, job, self)) {
        if (!has_split)
            return;
        bitset_clear(bits, self->segment->words);
    }

    /* Split products stay, since the ranking also counts them. */
    if (has_split)
        self->run->unite(bits, split->set.bits, self->segment->words);
    match_list_fill(job->matches, self, bits);
    rank_listed(job, self, split);
}

/* The first few of `bits`, with the rest of their runs. */
static void take_sample(uint64_t *out, const search *self, const uint64_t *bits)
{
    const segment *offers = self->segment;
    size_t next = 0;

    bitset_clear(out, offers->words);
    for (size_t taken = 0; taken < SAMPLE_RUNS; taken++) {
        if ((next = bitset_next(bits, offers->words, next)) >= offers->count)
            return;

        size_t run = offers->run_of[next];

        run_add_offers(out, offers, run);
        next = offers->run_starts[run + 1];
    }
}

/* Gives the ranking a worst hit to hold the others against, and takes those out of `bits`. */
static void rank_sample(const part_ranking *job, search *self, uint64_t *bits)
{
    size_t words = self->segment->words;
    uint64_t *likely = search_take_bits(self);
    uint64_t *sample = search_take_bits(self);

    bitset_copy(likely, bits, words);
    if (job->bounds != NULL)
        score_bounds_keep_best(likely, job->bounds, self);
    take_sample(sample, self, likely);
    self->run->intersect(sample, bits, words);
    self->run->subtract(bits, sample, words);
    rank_offers(job, self, sample);
    search_return_bits(self, sample);
    search_return_bits(self, likely);
}

void part_ranking_add(part_ranking *job, search *self, match_list *matches, match_list *split)
{
    size_t count = matches->set.count;

    if (ranking_only_counts(job->best) ||
        (job->promises[self->part_number] < score_bar(job) && self->split_offers == NULL))
        return;
    job->matches = matches;
    job->split = split;
    if (job->bounds != NULL && count <= FEW_FOR_TITLES) {
        rank_listed(job, self, match_list_fill_split(split, self, matches->set.bits));
        return;
    }

    uint64_t *bits = search_take_bits(self);

    bitset_copy(bits, matches->set.bits, self->segment->words);
    if (!job->has_sampled && (job->bounds != NULL || ranking_is_by_price(job->best)) &&
        count > SAMPLED_ABOVE_OFFERS) {
        job->has_sampled = true;
        rank_sample(job, self, bits);
    }
    rank_offers(job, self, bits);
    search_return_bits(self, bits);
}
