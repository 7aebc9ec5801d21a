#include "index/part_ranking.h"

#include "base/integer_sort.h"
#include "index/score_bounds.h"

/* Leaving some out costs about as much as ranking this many offers. */
enum { FEW_OFFERS = 512 };

enum { SAMPLE_RUNS = 256, SAMPLED_ABOVE_OFFERS = 1024 };

typedef struct part_ranking {
    ranking *best;
    text_score *scores;
    score_bounds *bounds; /* NULL unless the order is by the score of some words */
    match_list *matches;
    match_list *split;
    bool has_sampled;
} part_ranking;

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
    return count_of(self, bits) <= FEW_OFFERS ||
           score_bounds_keep_strong(bits, job->bounds, self, bar);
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

    match_list *matches = match_list_fill(job->matches, self, bits);

    if (matches->set.count > 0)
        ranking_add(job->best, matches, split,
                    job->scores != NULL
                        ? text_score_matches(job->scores, self, matches, score_bar(job))
                        : NULL);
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

static void rank_part(part_ranking *job, search *self, uint32_t number, float promise)
{
    search_return_to(self, number);
    if (ranking_only_counts(job->best) || (promise < score_bar(job) && self->split_offers == NULL))
        return;

    uint64_t *bits = search_take_bits(self);

    bitset_copy(bits, self->parts[number].matches, self->segment->words);
    if (!job->has_sampled && ranking_can_narrow(job->best) &&
        count_of(self, bits) > SAMPLED_ABOVE_OFFERS) {
        job->has_sampled = true;
        rank_sample(job, self, bits);
    }
    rank_offers(job, self, bits);
    search_return_bits(self, bits);
}

void rank_parts(ranking *best, text_score *scores, search *self, match_list *matches,
                match_list *split)
{
    const engine_query *query = self->query;
    part_ranking job = {best, scores, NULL, matches, split, false};
    uint64_t *order = ARENA_ARRAY(self->pool, uint64_t, 2 * self->index->count);
    float *promises = ARENA_ARRAY(self->pool, float, self->index->count);
    size_t count = 0;

    if (scores != NULL && query->sort->by_relevance && query->text.count > 0)
        job.bounds = text_score_bounds(scores, self);
    for (uint32_t i = 0; i < self->index->count; i++) {
        if (self->parts[i].matches == NULL)
            continue;
        search_enter_part(self, i);
        promises[i] = job.bounds != NULL ? score_bounds_survey(job.bounds, self) : 0;
        order[count++] = (uint64_t)(score_key(promises[i]) + INT32_MAX) << 32 | i;
    }
    integer_sort(order, order + count, count);
    for (size_t i = 0; i < count && !search_is_late(self); i++)
        rank_part(&job, self, (uint32_t)order[i], promises[(uint32_t)order[i]]);
}
