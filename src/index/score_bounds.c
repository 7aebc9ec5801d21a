#include "index/score_bounds.h"

#include "index/popularity_patch.h"
#include "index/term_sieve.h"

/* Far more than the rounding of a score's few operations. */
#define MARGIN 1.001F

/* What some words can come to. */
typedef struct word_worth {
    float named;
    float described;
    float factor;
} word_worth;

typedef struct word_bounds {
    word_worth weights; /* what the worth of an impact is multiplied by */
    bool is_thing;
    impact_survey found;
    word_worth best;
} word_bounds;

typedef struct part_bounds {
    word_bounds *of_words;
    word_worth best;      /* of all the words */
    float of_description; /* the factor of the shortest */
    float of_boosts;      /* and of popularity */
} part_bounds;

struct score_bounds {
    const found_word *words;
    const impact_worth *worth;
    const tally_scale *scale;
    float of_boosts;
    part_bounds *parts;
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
    score_bounds *bounds = ARENA_NEW(self->pool, score_bounds);

    *bounds = (score_bounds){words, worth, scale, MARGIN,
                             ARENA_ARRAY(self->pool, part_bounds, self->index->count)};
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

static void survey_word(word_bounds *word, const score_bounds *bounds, const search *self,
                        size_t number)
{
    const found_word *found = &bounds->words[number];

    *word = bounds_of_word(&self->query->text, &self->query->text.words[number]);
    for (size_t i = 0; i < found->term_count; i++) {
        const term_holders *term = &found->terms[i].in_part[self->part_number];

        holders_survey(&word->found, term->runs);
        holders_survey(&word->found, term->offers);
    }
    for (unsigned impact = 0; impact <= word->found.highest; impact = next_impact(word, impact)) {
        word_worth each = worth_at(bounds, word, impact);

        word->best = (word_worth){MAXIMUM(word->best.named, each.named),
                                  MAXIMUM(word->best.described, each.described),
                                  MAXIMUM(word->best.factor, each.factor)};
    }
}

static word_worth together(word_worth left, word_worth right)
{
    return (word_worth){left.named + right.named, left.described + right.described,
                        left.factor * right.factor};
}

/* For a title of at least that length. `untitled` is the span of a word that the title lacks. */
static float bound_of(const score_bounds *bounds, const search *self, word_worth all,
                      uint32_t title, int untitled)
{
    const part_bounds *part = &bounds->parts[self->part_number];
    const tally_scale *scale = bounds->scale;
    int closeness = MAXIMUM(scale->full_closeness - (untitled > 0 ? CLOSENESS_NEXT : 0), 0);
    float named = all.named / (scale->title.base +
                               scale->title.slope * (float)MAXIMUM(title, SHORT_TITLE_WORDS));
    float described = all.described * part->of_description;
    float proximity = 1 + MAXIMUM(scale->for_closeness, 0) * (float)closeness;
    bool may_be_whole = untitled == 0 && (int)title <= scale->full_span;

    described /= 1 + LONE_DESCRIPTION * (float)untitled * scale->per_span * described;
    return (MAXIMUM(named, described) + WEAKER_FIELD * MINIMUM(named, described)) * all.factor *
           proximity * (may_be_whole ? 1 + MAXIMUM(scale->for_whole_title, 0) : 1) *
           part->of_boosts;
}

void score_bounds_prefetch(const score_bounds *bounds, const search *self, size_t part)
{
    for (size_t i = 0; i < self->query->text.count; i++) {
        for (size_t at = 0; at < bounds->words[i].term_count; at++) {
            const term_holders *term = &bounds->words[i].terms[at].in_part[part];

            prefetch_bytes(term->runs.impacts, term->runs.list != NULL ? term->runs.count : 0);
            prefetch_bytes(term->offers.impacts,
                           term->offers.list != NULL ? term->offers.count : 0);
        }
    }
}

float score_bounds_survey(score_bounds *bounds, const search *self)
{
    const text_query *query = &self->query->text;
    const segment_summary *summary = &self->segment->summary;
    length_norm norm = bounds->scale->description;
    float spread = norm.base + norm.slope * (float)summary->shortest_description;
    part_bounds *part = &bounds->parts[self->part_number];

    *part = (part_bounds){ARENA_ARRAY(self->pool, word_bounds, query->count),
                          {.factor = 1},
                          1 / MINIMUM(spread, MOST_SPREAD),
                          bounds->of_boosts};
    if (segment_popularity_shares(self->segment) != NULL)
        part->of_boosts *= MAXIMUM(query->weights->popularity, 1);
    for (size_t i = 0; i < query->count; i++) {
        survey_word(&part->of_words[i], bounds, self, i);
        part->best = together(part->best, part->of_words[i].best);
    }
    return bound_of(bounds, self, part->best, summary->shortest_title, 0);
}

bool score_bounds_keep_short(uint64_t *bits, const score_bounds *bounds, search *self, float bar)
{
    const segment *offers = self->segment;
    word_worth best = bounds->parts[self->part_number].best;
    uint32_t longest = 0;

    for (uint32_t step = (UINT8_MAX + 1) / 2; step > 0; step /= 2)
        longest += bound_of(bounds, self, best, longest + step, 0) >= bar ? step : 0;
    return longest == UINT8_MAX ||
           self->run->keep_octets(bits, offers->words, offers->shortest_titles, (uint8_t)longest);
}

static impact_floors floors_from(unsigned least)
{
    impact_floors floors;

    for (unsigned upper = 0; upper < IMPACT_HALVES; upper++)
        floors.lower[upper] = upper * IMPACT_HALVES >= least ? 0 : IMPACT_HALVES;
    return floors;
}

/* The impacts of a word with which a match may reach the bar. They are no range: a category's name
 * is worth more than many places in a title. False if there is none. */
static bool find_floors(impact_floors *out, const score_bounds *bounds, const search *self,
                        size_t number, float bar)
{
    const text_query *query = &self->query->text;
    const word_bounds *of_words = bounds->parts[self->part_number].of_words;
    const word_bounds *word = &of_words[number];
    uint8_t shortest = self->segment->summary.shortest_title;
    uint8_t asked = bounds->scale->asked;
    word_worth others = {.factor = 1};
    bool has_any = false;

    *out = floors_from(IMPACT_COUNT);
    for (size_t i = 0; i < query->count; i++)
        others = i != number ? together(others, of_words[i].best) : others;
    for (unsigned impact = 0; impact <= word->found.highest; impact = next_impact(word, impact)) {
        int untitled = impact_is_in_title((uint8_t)impact) ? 0 : query->words[number].span;
        uint8_t doubt = word->is_thing ? title_doubt(shortest, (uint8_t)impact, asked) : 0;
        uint8_t *lower = &out->lower[impact / IMPACT_HALVES];

        if (*lower == IMPACT_HALVES &&
            bound_of(bounds, self, together(others, worth_at(bounds, word, impact)),
                     shortest + doubt, untitled) >= bar) {
            *lower = impact % IMPACT_HALVES;
            has_any = true;
        }
    }
    return has_any;
}

bool score_bounds_keep_strong(uint64_t *bits, const score_bounds *bounds, search *self, float bar)
{
    term_sieve sieve;

    term_sieve_start(&sieve, bits);
    for (size_t i = 0; i < self->query->text.count && !sieve.is_empty; i++) {
        const found_word *word = &bounds->words[i];
        impact_floors floors;

        /* A match's impact for a word is always that of one of the word's terms, or zero. */
        if (!find_floors(&floors, bounds, self, i, bar))
            sieve.is_empty = true;
        else if (!impact_reaches(1, &floors))
            term_sieve_keep(&sieve, self, word->terms, word->term_count, &floors);
    }
    return term_sieve_finish(&sieve, self);
}

void score_bounds_keep_best(uint64_t *bits, const score_bounds *bounds, search *self)
{
    const text_query *query = &self->query->text;
    term_sieve sieve;

    term_sieve_start(&sieve, bits);
    for (size_t i = 0; i < query->count; i++) {
        const word_bounds *word = &bounds->parts[self->part_number].of_words[i];
        unsigned role = word->is_thing ? word->found.highest >> IMPACT_ROLE_SHIFT : 1;
        impact_floors floors = floors_from(role << IMPACT_ROLE_SHIFT);

        if (query->words[i].need == NEED_REQUIRED && impact_is_in_title(word->found.highest))
            term_sieve_keep(&sieve, self, bounds->words[i].terms, bounds->words[i].term_count,
                            &floors);
    }
    term_sieve_finish(&sieve, self);
}
