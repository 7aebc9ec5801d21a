#include "index/text_score.h"

#include "index/choice_impacts.h"
#include "index/filter_bits.h"
#include "index/impact_worth.h"
#include "index/popularity_patch.h"
#include "index/score_bounds.h"
#include "index/tally_scale.h"

enum { FIXED_FACTORS = 4, FACTORS_PER_WORD = 2 };

/* For each match, the best of a word's choices so far. */
typedef struct best_choices {
    uint8_t *impacts;
    uint8_t *numbers;
    float *strengths;
} best_choices;

typedef struct word_share {
    uint8_t impact;
    float share;
} word_share;

struct text_score {
    const found_word *words;
    impact_worth worth;
    tally_scale scale;
    match_tally tally;
    float *scores; /* the product of the factors, until the tally is added up */
    impact_room room;
    best_choices best;
    score_explanation *why; /* set only while one offer is explained */
    word_share *shares;     /* likewise */
};

static uint8_t *new_bytes(const search *self)
{
    return ARENA_ARRAY(self->pool, uint8_t, self->largest_part);
}

static float *new_floats(const search *self)
{
    return ARENA_ARRAY(self->pool, float, self->largest_part);
}

text_score *text_score_new(search *self, const found_word *words)
{
    text_score *text = ARENA_NEW(self->pool, text_score);

    text->words = words;
    impact_worth_fill(&text->worth, self->query->text.weights);
    if (self->query->text.thing_gain > 0)
        impact_worth_raise_things(&text->worth, self->query->text.thing_gain);
    text->scale = tally_scale_of(&self->query->text, &self->index->totals);
    text->tally = (match_tally){ARENA_ARRAY(self->pool, text_lengths, self->largest_part),
                                new_floats(self),
                                new_floats(self),
                                new_bytes(self),
                                new_bytes(self),
                                new_bytes(self)};
    text->scores = new_floats(self);
    text->room = impact_room_new(self);
    text->best = (best_choices){new_bytes(self), new_bytes(self), new_floats(self)};
    return text;
}

/* The loops go on into their arrays' slack, since a part of a vector takes longer than a whole. */
static size_t in_whole_vectors(size_t count)
{
    enum { VECTOR_ITEMS = KERNEL_SLACK / 2 };

    return (count + VECTOR_ITEMS - 1) / VECTOR_ITEMS * VECTOR_ITEMS;
}

static void note_factor(const text_score *text, slice name, float factor)
{
    if (text->why != NULL && factor != 1)
        text->why->factors[text->why->factor_count++] = (score_factor){name, factor};
}

static void choose_best(text_score *text, const search *self, size_t number, match_list *matches)
{
    const text_word *word = &self->query->text.words[number];
    const best_choices best = text->best;
    size_t count = matches->set.count;

    memset(best.impacts, 0, count);
    memset(best.numbers, 0, count);
    memset(best.strengths, 0, count * sizeof(float));
    for (size_t at = 0; at < word->count; at++) {
        const found_choice *choice = &text->words[number].choices[at];
        float weight = word->choices[at].weight;

        if (!choice_is_possible(choice, self->part_number))
            continue;

        const uint8_t *impacts = choice_impacts(&text->room, self, choice, matches);

        for (size_t i = 0; i < count; i++) {
            float strength =
                weight * (text->worth.named[impacts[i]] + text->worth.described[impacts[i]]);

            if (strength > best.strengths[i]) {
                best.impacts[i] = impacts[i];
                best.numbers[i] = (uint8_t)at;
                best.strengths[i] = strength;
            }
        }
    }
}

static bool has_only_first_choice(const found_word *word, size_t part)
{
    for (size_t i = 0; i < word->count; i++) {
        if (choice_is_possible(&word->choices[i], part) != (i == 0))
            return false;
    }
    return word->count > 0;
}

/* Most words have one choice in a segment, at full weight. Returns each match's impact. */
static const uint8_t *add_word(text_score *text, const search *self, size_t number,
                               match_list *matches)
{
    const text_word *word = &self->query->text.words[number];
    const found_choice *first = text->words[number].choices;
    const impact_worth *worth = &text->worth;
    const match_tally tally = text->tally;
    float importance = word->importance;
    size_t count = matches->set.count;

    if (has_only_first_choice(&text->words[number], self->part_number) &&
        word->choices->weight == 1) {
        const uint8_t *impacts = choice_impacts(&text->room, self, first, matches);

        text->best.numbers[0] = 0;
        self->run->add_by_impact(tally.named, impacts, count, worth->named, importance);
        self->run->add_by_impact(tally.described, impacts, count, worth->described, importance);
        return impacts;
    }
    choose_best(text, self, number, matches);
    for (size_t i = 0; i < count; i++) {
        float weight = word->choices[text->best.numbers[i]].weight;
        float share = word->need == NEED_REQUIRED ? importance : importance * weight;

        text->scores[i] *= word->need == NEED_REQUIRED ? weight : 1;
        tally.named[i] += share * worth->named[text->best.impacts[i]];
        tally.described[i] += share * worth->described[text->best.impacts[i]];

        /* One word of the title that stands for two of the query counts as two. */
        if (weight < 1 && impact_is_in_title(tally.previous[i]) &&
            tally.previous[i] == text->best.impacts[i] && tally.lengths[i].title < UINT8_MAX)
            tally.lengths[i].title++;
    }
    return text->best.impacts;
}

static void explain_word(text_score *text, const text_query *query, size_t number, uint8_t impact)
{
    const text_word *word = &query->words[number];
    const text_choice *choice = &word->choices[text->best.numbers[0]];

    if (impact == 0) {
        note_factor(text, SLICE("missing_word"),
                    word->need == NEED_COUNTED ? query->for_missing : 1);
        return;
    }
    text->why->words[number] = (word_explanation){choice, impact_field_name(impact), 0};
    text->shares[number] =
        (word_share){impact, word->importance * (word->need == NEED_REQUIRED ? 1 : choice->weight)};
    if (word->need == NEED_REQUIRED)
        note_factor(text, slice_of(choice->how), choice->weight);
    if (word->is_thing)
        note_factor(text,
                    impact >> IMPACT_ROLE_SHIFT == ROLE_COMPANION ? SLICE("companion")
                                                                  : SLICE("thing"),
                    text->worth.role[impact]);
}

static void start_tally(const match_tally *tally, const search *self, const match_list *matches)
{
    size_t count = in_whole_vectors(matches->set.count);
    ranked_bits listed = matches->set;

    listed.octets = NULL; /* the lengths end with the last offer, not with a whole word of them */
    self->run->pick_shorts(tally->lengths, &listed, self->segment->lengths);
    memset(tally->named, 0, count * sizeof(float));
    memset(tally->described, 0, count * sizeof(float));
    memset(tally->covered, 0, count);
    memset(tally->closeness, 0, count);
    memset(tally->previous, 0, count);
}

static void doubt_short_titles(const text_score *text, const uint8_t *restrict impacts,
                               size_t count)
{
    static const text_lengths one_word = {.title = 1};
    text_lengths *restrict lengths = text->tally.lengths;
    uint8_t asked = text->scale.asked;
    uint16_t step;

    /* Both lengths are stored as one number, or the loop would not be vectorised. */
    memcpy(&step, &one_word, sizeof step);
    for (size_t i = 0; i < count; i++) {
        uint16_t both;

        memcpy(&both, &lengths[i], sizeof both);
        both += (uint16_t)(title_doubt((uint8_t)(both / step), impacts[i], asked) * step);
        memcpy(&lengths[i], &both, sizeof both);
    }
}

static void score_words(text_score *text, const search *self, match_list *matches)
{
    const text_query *query = &self->query->text;
    size_t count = in_whole_vectors(matches->set.count);
    float *scores = text->scores;

    start_tally(&text->tally, self, matches);
    for (size_t at = 0; at < query->count; at++) {
        const text_word *word = &query->words[at];
        const uint8_t *impacts = add_word(text, self, at, matches);

        if (word->span > 0)
            self->run->add_to_titles(&text->tally, impacts, count, word->span);
        if (word->is_thing) {
            doubt_short_titles(text, impacts, count);
            self->run->multiply_by_impact(scores, impacts, count, text->worth.role);
        }
        for (size_t i = 0; word->need == NEED_COUNTED && query->for_missing != 1 && i < count; i++)
            scores[i] *= impacts[i] == 0 ? query->for_missing : 1;
        if (text->why != NULL)
            explain_word(text, query, at, impacts[0]);
    }
    self->run->total_up(scores, &text->tally, count, &text->scale);
}

static void weigh_popularity(text_score *text, const search *self, const match_list *matches)
{
    const float *shares = segment_popularity_shares(self->segment);
    float most = self->query->text.weights->popularity - 1;

    if (shares == NULL)
        return;
    for (size_t i = 0; i < matches->set.count; i++)
        text->scores[i] *= 1 + most * shares[matches->offers[i]];
    note_factor(text, SLICE("popularity"), 1 + most * shares[matches->offers[0]]);
}

static void apply_boost(text_score *text, search *self, const score_boost *boost,
                        const ranked_bits *matches)
{
    uint64_t *room = search_take_bits(self);
    const uint64_t *passed = filter_select(room, self, &boost->condition, matches->bits);

    if (passed != NULL) {
        self->run->multiply_among(text->scores, matches, passed, boost->factor);
        note_factor(text, boost->name, bitset_has(passed, matches->offers[0]) ? boost->factor : 1);
    }
    search_return_bits(self, room);
}

score_bounds *text_score_bounds(const text_score *text, search *self)
{
    return score_bounds_new(self, text->words, &text->worth, &text->scale);
}

/* A boost's filter goes over the whole segment, however few the matches are. */
static bool may_reach(const float *scores, size_t count, boost_list boosts, float bar)
{
    int reached = 0;

    for (size_t i = 0; i < boosts.count; i++) {
        if (boosts.items[i].factor > 1)
            return true;
    }
    for (size_t i = 0; i < count; i++)
        reached |= scores[i] >= bar;
    return reached != 0;
}

const float *text_score_matches(text_score *text, search *self, match_list *matches, float bar)
{
    size_t count = matches->set.count;
    float *scores = text->scores;

    for (size_t i = 0; i < in_whole_vectors(count); i++)
        scores[i] = 1;
    if (self->query->text.count > 0)
        score_words(text, self, matches);
    weigh_popularity(text, self, matches);
    if (!may_reach(scores, count, self->query->boosts, bar))
        return scores;
    for (size_t i = 0; i < self->query->boosts.count; i++)
        apply_boost(text, self, &self->query->boosts.items[i], &matches->set);
    return scores;
}

score_explanation *text_score_explain(text_score *text, search *self, match_list *one)
{
    const engine_query *query = self->query;
    score_explanation *why = ARENA_NEW(self->pool, score_explanation);

    why->words = ARENA_ZEROED(self->pool, word_explanation, query->text.count);
    why->factors =
        ARENA_ARRAY(self->pool, score_factor,
                    FACTORS_PER_WORD * query->text.count + query->boosts.count + FIXED_FACTORS);
    text->why = why;
    text->shares = ARENA_ZEROED(self->pool, word_share, query->text.count);
    text_score_matches(text, self, one, 0);
    if (query->text.count > 0) {
        tally_factors found = tally_factors_of(&text->tally, 0, &text->scale);

        for (size_t i = 0; i < query->text.count; i++) {
            word_share of_word = text->shares[i];

            why->words[i].score =
                of_word.share * (text->worth.named[of_word.impact] * found.named +
                                 text->worth.described[of_word.impact] * found.described);
        }
        note_factor(text, SLICE("proximity"), found.proximity);
        note_factor(text, SLICE("whole_title"), found.whole_title);
    }
    text->why = NULL;
    return why;
}
