/* The part of score_plan.h that says how an offer came by its score. */
#include "opensearch/score_plan.h"

#include <math.h>

enum { FACTORS_PER_WORD = 2, FIXED_FACTORS = 2 };

static void note_factor(score_explanation *why, slice name, double factor)
{
    if (factor != 1)
        why->factors[why->factor_count++] = (score_factor){name, (float)factor};
}

/* Its score is only in proportion to the others' as yet. */
static word_explanation explain_word(score_explanation *why, const cluster_search *self,
                                     const text_word *word, best_choice best)
{
    uint8_t impact = term_place_impact(best.place);
    double share = word->importance * score_plan_worth(self->scores, best.place);

    if (best.choice == NULL) {
        note_factor(why, SLICE("missing_word"),
                    word->need == NEED_COUNTED ? self->query->text.for_missing : 1);
        return (word_explanation){0};
    }
    if (word->need == NEED_REQUIRED)
        note_factor(why, slice_of(best.choice->how), best.choice->weight);
    else
        share *= best.choice->weight;
    if (word->is_thing)
        note_factor(why, best.place == PLACE_COMPANION ? SLICE("companion") : SLICE("thing"),
                    self->scores->worth.role[impact]);
    return (word_explanation){best.choice, impact_field_name(impact), (float)share};
}

score_explanation *score_plan_explain(cluster_search *self, const found_offer *scored,
                                      offer_terms read)
{
    const text_query *query = &self->query->text;
    boost_list boosts = self->query->boosts;
    score_explanation *why = ARENA_NEW(self->pool, score_explanation);
    double of_words = score_of_points(self->scores, scored->points);
    double shares = 0;

    why->words = ARENA_ARRAY(self->pool, word_explanation, query->count);
    why->factors = ARENA_ARRAY(self->pool, score_factor,
                               FACTORS_PER_WORD * query->count + boosts.count + FIXED_FACTORS);
    for (size_t i = 0; i < query->count; i++) {
        why->words[i] =
            explain_word(why, self, &query->words[i], score_plan_choose(self, scored, i, read));
        shares += why->words[i].score;
    }
    if (score_plan_has_whole_title(self, scored, read))
        note_factor(why, SLICE("whole_title"), query->weights->whole_title);
    note_factor(why, SLICE("popularity"),
                exp(score_plan_popularity(self->scores, scored) / POINTS_PER_E));
    for (size_t i = 0; i < boosts.count; i++) {
        if (found_offer_passes(self, scored, &boosts.items[i].condition))
            note_factor(why, boosts.items[i].name, boosts.items[i].factor);
    }
    for (size_t i = 0; i < why->factor_count; i++)
        of_words /= why->factors[i].factor;
    for (size_t i = 0; shares > 0 && i < query->count; i++)
        why->words[i].score *= (float)(of_words / shares);
    return why;
}
