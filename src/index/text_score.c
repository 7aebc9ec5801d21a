#include "index/text_score.h"

#include "index/filter_bits.h"

struct text_score {
    const found_word *words;
    scoring how;
    length_weights weights;
    uint8_t *impacts;
    float *scores;
    float *word_scores;
    float *choice_scores;
};

static length_norm norm_of(float weight, float length_effect, uint64_t total, uint64_t offers)
{
    double mean = (double)MAXIMUM(total, 1) / (double)MAXIMUM(offers, 1);

    return (length_norm){weight, 1 - length_effect, (float)(length_effect / mean)};
}

static scoring scoring_of(const generation_totals *totals)
{
    return (scoring){
        .saturation = 1.2F,
        .title = norm_of(3, 0.6F, totals->title_length, totals->offers),
        .description = norm_of(0.3F, 0.6F, totals->description_length, totals->offers),
        .brand = 2,
        .category = 1.5F,
        .code = 4,
        .attribute = 0.5F,
    };
}

text_score *text_score_new(search *self, const found_word *words)
{
    text_score *text = ARENA_NEW(self->pool, text_score);

    text->words = words;
    text->how = scoring_of(&self->index->totals);
    text->weights.title = ARENA_ARRAY(self->pool, float, self->largest_part);
    text->weights.description = ARENA_ARRAY(self->pool, float, self->largest_part);
    text->impacts = ARENA_ARRAY(self->pool, uint8_t, self->largest_part);
    text->scores = ARENA_ARRAY(self->pool, float, self->largest_part);
    text->word_scores = ARENA_ARRAY(self->pool, float, self->largest_part);
    text->choice_scores = ARENA_ARRAY(self->pool, float, self->largest_part);
    return text;
}

static const uint8_t *gather(text_score *text, const search *self, holders found,
                             const ranked_bits *matches)
{
    if (found.bits != NULL)
        self->run->gather_from_bits(text->impacts, matches, found.bits, found.impacts);
    else
        self->run->gather_from_list(text->impacts, matches, found.list, found.count, found.impacts);
    return text->impacts;
}

static void score_choice(float *scores, text_score *text, search *self, const found_choice *choice,
                         const ranked_bits *matches, bool is_required)
{
    if (!choice_is_possible(choice, self->part_number))
        return;
    for (size_t i = 0; i < choice->count; i++) {
        holders found = choice->terms[i].in_part[self->part_number];
        bool are_the_matches = is_required && found.count == matches->count;

        self->run->add_scores(scores,
                              are_the_matches ? found.impacts : gather(text, self, found, matches),
                              &text->weights, matches->count, choice->terms[i].rarity, &text->how);
    }
}

/* A word counts once, by its best choice. */
static void score_choices(text_score *text, search *self, const found_word *word,
                          const ranked_bits *matches)
{
    memset(text->word_scores, 0, matches->count * sizeof(float));
    for (size_t choice = 0; choice < word->count; choice++) {
        memset(text->choice_scores, 0, matches->count * sizeof(float));
        score_choice(text->choice_scores, text, self, &word->choices[choice], matches, false);
        for (size_t i = 0; i < matches->count; i++)
            text->word_scores[i] = MAXIMUM(text->word_scores[i], text->choice_scores[i]);
    }
    for (size_t i = 0; i < matches->count; i++)
        text->scores[i] += text->word_scores[i];
}

const float *text_score_matches(text_score *text, search *self, const match_list *matches)
{
    self->run->weigh_lengths(&text->weights, self->segment->lengths, matches->offers,
                             matches->set.count, &text->how);
    memset(text->scores, 0, matches->set.count * sizeof(float));
    for (size_t i = 0; i < self->query->text.count; i++) {
        const found_word *word = &text->words[i];

        if (word->count == 1)
            score_choice(text->scores, text, self, word->choices, &matches->set,
                         !self->query->text.any);
        else
            score_choices(text, self, word, &matches->set);
    }
    for (size_t i = 0; self->query->text.count == 0 && i < matches->set.count; i++)
        text->scores[i] = 1;
    for (size_t at = 0; at < self->query->boosts.count; at++) {
        const score_boost *boost = &self->query->boosts.items[at];
        uint64_t *bits = search_take_bits(self);

        bitset_copy(bits, matches->set.bits, matches->set.words);
        if (filter_narrow(bits, self, &boost->condition)) {
            for (size_t i = 0; i < matches->set.count; i++)
                text->scores[i] *= bitset_has(bits, matches->offers[i]) ? boost->factor : 1;
        }
        search_return_bits(self, bits);
    }
    return text->scores;
}
