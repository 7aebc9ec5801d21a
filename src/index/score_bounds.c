#include "index/score_bounds.h"

#include "index/popularity_patch.h"

/* Far more than the rounding of a score's few operations. */
#define MARGIN 1.001F

/* A pass over a word's postings costs about as much as scoring this many offers. */
enum { FEW_OFFERS = 192 };

/* What some words can come to. */
typedef struct word_worth {
    float named;
    float described;
    float factor;
} word_worth;

struct score_bounds {
    const found_word *words;
    const impact_worth *worth;
    const tally_scale *scale;
    word_worth *best; /* of each word */
    float **reach;    /* for each word and impact, with that one or a lower; NULL until needed */
    float of_title;   /* the factors of the shortest lengths */
    float of_description;
    float of_boosts;
    bool has_short_title; /* which the query could be the whole of */
};

static word_worth worth_at(const score_bounds *bounds, const text_query *query, size_t number,
                           uint8_t impact)
{
    const text_word *word = &query->words[number];
    float weight = 0;

    for (size_t i = 0; i < word->count; i++)
        weight = MAXIMUM(weight, word->choices[i].weight);

    bool is_required = word->need == NEED_REQUIRED;
    float share = word->importance * (is_required ? 1 : weight);
    float factor = is_required ? weight : MAXIMUM(query->for_missing, 1);

    return (word_worth){share * bounds->worth->named[impact],
                        share * bounds->worth->described[impact],
                        factor * (word->is_thing ? bounds->worth->role[impact] : 1)};
}

/* In a title, impacts that differ only in their places are worth the same. */
static unsigned next_worth(unsigned impact)
{
    return impact + (impact_is_in_title((uint8_t)impact) ? IMPACT_POSITIONS : 1);
}

static word_worth best_of(const score_bounds *bounds, const text_query *query, size_t number)
{
    word_worth best = {0};

    for (unsigned impact = 0; impact < IMPACT_COUNT; impact = next_worth(impact)) {
        word_worth each = worth_at(bounds, query, number, (uint8_t)impact);

        best =
            (word_worth){MAXIMUM(best.named, each.named), MAXIMUM(best.described, each.described),
                         MAXIMUM(best.factor, each.factor)};
    }
    return best;
}

static void weigh_lengths(score_bounds *bounds, const generation *index)
{
    const tally_scale *scale = bounds->scale;
    uint32_t title = UINT8_MAX;
    uint32_t description = UINT8_MAX;

    for (size_t i = 0; i < index->count; i++) {
        title = MINIMUM(title, index->parts[i].segment->summary.shortest_title);
        description = MINIMUM(description, index->parts[i].segment->summary.shortest_description);
    }

    float spread = scale->description.base + scale->description.slope * (float)description;

    bounds->has_short_title = (int)title <= scale->full_span;
    bounds->of_title =
        1 / (scale->title.base + scale->title.slope * (float)MAXIMUM(title, SHORT_TITLE_WORDS));
    bounds->of_description = 1 / MINIMUM(spread, MOST_SPREAD);
}

score_bounds *score_bounds_new(search *self, const found_word *words, const impact_worth *worth,
                               const tally_scale *scale)
{
    const text_query *query = &self->query->text;
    score_bounds *bounds = ARENA_NEW(self->pool, score_bounds);

    *bounds = (score_bounds){words,
                             worth,
                             scale,
                             ARENA_ARRAY(self->pool, word_worth, query->count),
                             ARENA_ZEROED(self->pool, float *, query->count),
                             .of_boosts = MARGIN};
    for (size_t i = 0; i < query->count; i++)
        bounds->best[i] = best_of(bounds, query, i);
    for (size_t i = 0; i < self->query->boosts.count; i++)
        bounds->of_boosts *= MAXIMUM(self->query->boosts.items[i].factor, 1);
    weigh_lengths(bounds, self->index);
    return bounds;
}

/* `untitled` is the span of a word that the title lacks. */
static float bound_of(const score_bounds *bounds, word_worth all, int untitled)
{
    const tally_scale *scale = bounds->scale;
    int closeness = MAXIMUM(scale->full_closeness - (untitled > 0 ? CLOSENESS_NEXT : 0), 0);
    float named = all.named * bounds->of_title;
    float described = all.described * bounds->of_description;
    float proximity = 1 + MAXIMUM(scale->for_closeness, 0) * (float)closeness;
    bool may_be_whole = untitled == 0 && bounds->has_short_title;

    described /= 1 + LONE_DESCRIPTION * (float)untitled * scale->per_span * described;
    return (MAXIMUM(named, described) + WEAKER_FIELD * MINIMUM(named, described)) * all.factor *
           proximity * (may_be_whole ? 1 + MAXIMUM(scale->for_whole_title, 0) : 1) *
           bounds->of_boosts;
}

static float *make_reach(const score_bounds *bounds, search *self, size_t number)
{
    const text_query *query = &self->query->text;
    float *reach = ARENA_ARRAY(self->pool, float, IMPACT_COUNT);
    word_worth others = {.factor = 1};
    float most = 0;

    for (size_t i = 0; i < query->count; i++) {
        if (i != number)
            others = (word_worth){others.named + bounds->best[i].named,
                                  others.described + bounds->best[i].described,
                                  others.factor * bounds->best[i].factor};
    }
    for (unsigned impact = 0; impact < IMPACT_COUNT; impact = next_worth(impact)) {
        word_worth own = worth_at(bounds, query, number, (uint8_t)impact);
        word_worth all = {others.named + own.named, others.described + own.described,
                          others.factor * own.factor};
        float bound = bound_of(bounds, all,
                               impact_is_in_title((uint8_t)impact) ? 0 : query->words[number].span);

        most = MAXIMUM(most, bound);
        reach[impact] = most;
    }
    return reach;
}

/* IMPACT_COUNT if none will do. */
static unsigned least_impact(score_bounds *bounds, search *self, size_t number, float bar)
{
    unsigned impact = 0;

    if (bounds->reach[number] == NULL)
        bounds->reach[number] = make_reach(bounds, self, number);
    while (impact < IMPACT_COUNT && bounds->reach[number][impact] < bar)
        impact = next_worth(impact);
    return impact;
}

/* A match's impact for a word is always that of one of the word's terms. */
static void keep_strong(uint64_t *bits, search *self, const found_word *word, unsigned least)
{
    uint64_t *strong = search_take_bits(self);

    bitset_clear(strong, self->segment->words);
    for (size_t i = 0; least < IMPACT_COUNT && i < word->count; i++) {
        const found_choice *choice = &word->choices[i];

        for (size_t at = 0; at < choice->count; at++)
            term_holders_add_to(strong, self->segment,
                                &choice->terms[at].in_part[self->part_number], (uint8_t)least);
    }
    self->run->intersect(bits, strong, self->segment->words);
    search_return_bits(self, strong);
}

bool score_bounds_narrow(uint64_t *bits, score_bounds *bounds, search *self, float bar)
{
    const text_query *query = &self->query->text;
    bool has_tried = false;

    if (segment_popularity_shares(self->segment) != NULL)
        bar /= MAXIMUM(query->weights->popularity, 1);
    for (size_t i = 0; i < query->count; i++) {
        if (self->run->count_common(bits, bits, self->segment->words) <= FEW_OFFERS)
            break;

        unsigned least = least_impact(bounds, self, i, bar);

        if (least > 1)
            keep_strong(bits, self, &bounds->words[i], least);
        has_tried |= least > 1;
    }
    return has_tried;
}
