#include "index/score_bounds.h"

#include "index/popularity_patch.h"
#include "index/term_sieve.h"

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

typedef struct word_bounds {
    word_worth weights; /* what the worth of an impact is multiplied by */
    bool is_thing;
    impact_survey found; /* this and the next are of the segment being searched */
    word_worth best;
} word_bounds;

struct score_bounds {
    const found_word *words;
    const impact_worth *worth;
    const tally_scale *scale;
    word_bounds *of_words;
    float of_boosts;

    /* Of the segment being searched. */
    float of_title; /* the factors of the shortest lengths */
    float of_description;
    bool has_short_title; /* which the query could be the whole of */
};

static word_bounds bounds_of_word(const text_query *query, const text_word *word)
{
    bool is_required = word->need == NEED_REQUIRED;
    float weight = 0;

    for (size_t i = 0; i < word->count; i++)
        weight = MAXIMUM(weight, word->choices[i].weight);

    float share = word->importance * (is_required ? 1 : weight);

    return (word_bounds){{share, share, is_required ? weight : MAXIMUM(query->for_missing, 1)},
                         .is_thing = word->is_thing};
}

score_bounds *score_bounds_new(search *self, const found_word *words, const impact_worth *worth,
                               const tally_scale *scale)
{
    const text_query *query = &self->query->text;
    score_bounds *bounds = ARENA_NEW(self->pool, score_bounds);

    *bounds =
        (score_bounds){words, worth, scale, ARENA_ARRAY(self->pool, word_bounds, query->count),
                       .of_boosts = MARGIN};
    for (size_t i = 0; i < query->count; i++)
        bounds->of_words[i] = bounds_of_word(query, &query->words[i]);
    for (size_t i = 0; i < self->query->boosts.count; i++)
        bounds->of_boosts *= MAXIMUM(self->query->boosts.items[i].factor, 1);
    return bounds;
}

static word_worth worth_at(const score_bounds *bounds, const word_bounds *word, unsigned impact)
{
    const impact_worth *worth = bounds->worth;

    return (word_worth){word->weights.named * worth->named[impact],
                        word->weights.described * worth->described[impact],
                        word->weights.factor * (word->is_thing ? worth->role[impact] : 1)};
}

/* The next that the word may have and that is worth otherwise: a title's places are all alike. */
static unsigned next_impact(const word_bounds *word, unsigned impact)
{
    unsigned fields = word->found.has_code ? IN_CODE + 1 : IN_CODE;

    if (impact_is_in_title((uint8_t)impact))
        return impact + IMPACT_POSITIONS;
    return impact + 1 < fields << IMPACT_FIELD_SHIFT ? impact + 1 : 1 << IMPACT_ROLE_SHIFT;
}

static void survey_word(score_bounds *bounds, const search *self, size_t number)
{
    const found_word *found = &bounds->words[number];
    word_bounds *word = &bounds->of_words[number];

    word->found = (impact_survey){0};
    word->best = (word_worth){0};
    for (size_t i = 0; i < found->term_count; i++) {
        const term_holders *term = &found->terms[i].in_part[self->part_number];

        self->run->survey_impacts(&word->found, term->runs.impacts, term->runs.count);
        self->run->survey_impacts(&word->found, term->offers.impacts, term->offers.count);
    }
    for (unsigned impact = 0; impact <= word->found.highest; impact = next_impact(word, impact)) {
        word_worth each = worth_at(bounds, word, impact);

        word->best = (word_worth){MAXIMUM(word->best.named, each.named),
                                  MAXIMUM(word->best.described, each.described),
                                  MAXIMUM(word->best.factor, each.factor)};
    }
}

static void survey_segment(score_bounds *bounds, const search *self)
{
    const tally_scale *scale = bounds->scale;
    uint32_t title = self->segment->summary.shortest_title;
    float description = (float)self->segment->summary.shortest_description;
    float spread = scale->description.base + scale->description.slope * description;

    bounds->has_short_title = (int)title <= scale->full_span;
    bounds->of_title =
        1 / (scale->title.base + scale->title.slope * (float)MAXIMUM(title, SHORT_TITLE_WORDS));
    bounds->of_description = 1 / MINIMUM(spread, MOST_SPREAD);
    for (size_t i = 0; i < self->query->text.count; i++)
        survey_word(bounds, self, i);
}

static word_worth together(word_worth left, word_worth right)
{
    return (word_worth){left.named + right.named, left.described + right.described,
                        left.factor * right.factor};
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

/* IMPACT_COUNT if none will do. */
static unsigned least_impact(const score_bounds *bounds, const text_query *query, size_t number,
                             float bar)
{
    const word_bounds *word = &bounds->of_words[number];
    word_worth others = {.factor = 1};

    for (size_t i = 0; i < query->count; i++)
        others = i != number ? together(others, bounds->of_words[i].best) : others;
    for (unsigned impact = 0; impact <= word->found.highest; impact = next_impact(word, impact)) {
        int untitled = impact_is_in_title((uint8_t)impact) ? 0 : query->words[number].span;

        if (bound_of(bounds, together(others, worth_at(bounds, word, impact)), untitled) >= bar)
            return impact;
    }
    return IMPACT_COUNT;
}

bool score_bounds_narrow(uint64_t *bits, score_bounds *bounds, search *self, float bar)
{
    const text_query *query = &self->query->text;
    term_sieve sieve = {.offers = bits};
    bool has_tried = false;

    if (query->count == 0 ||
        self->run->count_common(bits, bits, self->segment->words) <= FEW_OFFERS)
        return false;
    if (segment_popularity_shares(self->segment) != NULL)
        bar /= MAXIMUM(query->weights->popularity, 1);
    survey_segment(bounds, self);
    for (size_t i = 0; i < query->count && !sieve.is_empty; i++) {
        const found_word *word = &bounds->words[i];
        unsigned least = least_impact(bounds, query, i, bar);

        /* A match's impact for a word is always that of one of the word's terms. */
        if (least == IMPACT_COUNT)
            sieve.is_empty = true;
        else if (least > 1)
            term_sieve_keep(&sieve, self, word->terms, word->term_count, (uint8_t)least);
        has_tried |= least > 1;
    }
    term_sieve_finish(&sieve, self);
    return has_tried;
}
