#include "opensearch/score_plan.h"

#include "opensearch/filter_json.h"
#include "opensearch/query_dsl.h"
#include "opensearch/words_json.h"

#include <math.h>

/* A query may have 1,024 clauses, and a cursor's has its scores three times. Beyond this many
 * choices, those of the least weight are only told apart by whether they are there. */
enum { MOST_PLACED_CHOICES = 24, LONGEST_WHOLE_TITLE = 12 };

/* What a word that an offer lacks counts for, in the geometric mean of the words. */
#define WORTH_OF_MISSING 0.1
#define LEAST_FACTOR 1e-6

/* A description counts as it would at the usual length. */
#define DESCRIPTION_SHARE 0.75

static int64_t points_of(double factor)
{
    return llround(log(fmax(factor, LEAST_FACTOR)) * POINTS_PER_E);
}

double score_plan_worth(const score_plan *self, term_place place)
{
    uint8_t impact = term_place_impact(place);

    return self->worth.named[impact] + DESCRIPTION_SHARE * self->worth.described[impact];
}

static int64_t points_in_place(const score_plan *self, const text_query *query,
                               const text_word *word, double weight, term_place place)
{
    bool is_required = word->need == NEED_REQUIRED;
    double worth = score_plan_worth(self, place) * (is_required ? 1 : weight) / WORTH_OF_MISSING;

    return points_of(pow(worth, word->importance)) + points_of(is_required ? weight : 1) +
           points_of(word->is_thing ? self->worth.role[term_place_impact(place)] : 1) -
           points_of(word->need == NEED_COUNTED ? query->for_missing : 1);
}

static choice_points *plan_word(score_plan *self, const text_query *query, const text_word *word,
                                arena *pool)
{
    choice_points *choices = ARENA_ARRAY(pool, choice_points, word->count);
    size_t placed = MAXIMUM(MOST_PLACED_CHOICES / query->count, 1);
    int64_t lift = 0;

    for (size_t i = 0; i < word->count; i++) {
        const text_choice *choice = &word->choices[i];
        int64_t *of_place = choices[i].of_place;
        size_t better = 0;

        for (size_t other = 0; other < word->count; other++)
            better += word->choices[other].weight > choice->weight ||
                      (word->choices[other].weight == choice->weight && other < i);
        for (term_place place = 0; place < PLACE_COUNT; place++) {
            term_place counted = better < placed ? place : PLACE_DESCRIPTION;

            of_place[place] = points_in_place(self, query, word, choice->weight,
                                              choice->kind == CHOICE_GTIN ? PLACE_CODE : counted);
            of_place[place] = MAXIMUM(of_place[place], of_place[PLACE_DESCRIPTION]);
        }
        if (word->need == NEED_REQUIRED)
            lift = MAXIMUM(lift, -of_place[PLACE_DESCRIPTION]);
    }

    /* Points cannot be negative. Every offer has a required word, so lifting it changes nothing. */
    for (size_t i = 0; i < word->count; i++) {
        for (term_place place = 0; place < PLACE_COUNT; place++)
            choices[i].of_place[place] = MAXIMUM(choices[i].of_place[place] + lift, 0);
    }
    self->baseline += (double)(lift - points_of(pow(WORTH_OF_MISSING, word->importance)) -
                               points_of(word->need == NEED_COUNTED ? query->for_missing : 1));
    return choices;
}

static void plan_whole_title(score_plan *self, const text_query *query)
{
    for (const text_word *word = query->words; word < query->words + query->count; word++) {
        if (word->count == 0 || word->choices->kind == CHOICE_GTIN)
            return;
        self->title_words += word->span;
    }
    if (self->title_words > 0 && self->title_words <= LONGEST_WHOLE_TITLE)
        self->whole_title = points_of(fmax(query->weights->whole_title, 1));
}

const score_plan *score_plan_new(cluster_search *self)
{
    const text_query *query = &self->query->text;
    boost_list boosts = self->query->boosts;
    score_plan *plan = ARENA_NEW(self->pool, score_plan);

    impact_worth_fill(&plan->worth, query->weights);
    if (query->thing_gain > 0)
        impact_worth_raise_things(&plan->worth, query->thing_gain);
    plan->words = ARENA_ARRAY(self->pool, choice_points *, query->count);
    for (size_t i = 0; i < query->count; i++)
        plan->words[i] = plan_word(plan, query, &query->words[i], self->pool);
    plan_whole_title(plan, query);
    plan->boosts = ARENA_ARRAY(self->pool, int64_t, boosts.count);
    for (size_t i = 0; i < boosts.count; i++) {
        plan->boosts[i] = points_of(boosts.items[i].factor);
        plan->baseline -= (double)MINIMUM(plan->boosts[i], 0);
    }
    plan->per_popularity = (double)points_of(fmax(query->weights->popularity, 1)) / LEVEL_LIMIT;
    if (query->count > 0)
        plan->per_brevity =
            round(POINTS_PER_E * fmin(query->weights->brevity, 1) / USUAL_BREVITY) / LEVEL_LIMIT;
    return plan;
}

static void write_word(buffer *out, cluster_search *self, size_t number)
{
    const text_word *word = &self->query->text.words[number];

    dsl(out, "{'dis_max':{'queries':[");
    for (size_t i = 0; i < word->count; i++) {
        const int64_t *of_place = self->scores->words[number][i].of_place;

        for (term_place place = 0; place < PLACE_COUNT; place++) {
            if (place != PLACE_DESCRIPTION && of_place[place] == of_place[PLACE_DESCRIPTION])
                continue;
            dsl(out, "{'constant_score':{'boost':$i,'filter':", of_place[place]);
            words_json_write_choice(out, self, &word->choices[i], place);
            dsl(out, "}}");
        }
    }
    dsl(out, DSL_END);
}

static void write_whole_title(buffer *out, cluster_search *self)
{
    const text_query *query = &self->query->text;

    dsl(out, "{'constant_score':{'boost':$i,'filter':" DSL_ALL_OF, self->scores->whole_title);
    dsl(out, "{'term':{'" OFFER_PATH(OFFER_PLACED) "':'" TITLE_LENGTH_MARK "$z'}}",
        self->scores->title_words);
    for (const text_word *word = query->words; word < query->words + query->count; word++) {
        if (word->span == 0)
            continue;
        dsl(out, DSL_ANY_OF);
        for (term_place place = PLACE_COMPANION; place < PLACE_COUNT; place++)
            words_json_write_choice(out, self, word->choices, place);
        dsl(out, DSL_END);
    }
    dsl(out, DSL_END "}}");
}

void score_plan_write(buffer *out, cluster_search *self, slice among, const float *least)
{
    static const char level[] = "{'field_value_factor':{'field':$c,'factor':$f,'missing':0}}";
    const score_plan *plan = self->scores;
    const engine_query *query = self->query;

    dsl(out, "{'function_score':{'query':{'bool':{'filter':$r,'should':[", among);
    for (size_t i = 0; i < query->text.count; i++) {
        if (query->text.words[i].count > 0)
            write_word(out, self, i);
    }
    if (plan->whole_title > 0)
        write_whole_title(out, self);
    dsl(out, DSL_END ",'score_mode':'sum','boost_mode':'sum','functions':[");
    dsl(out, level, OFFER_PATH(OFFER_POPULAR), plan->per_popularity);
    if (plan->per_brevity > 0)
        dsl(out, level, OFFER_PATH(OFFER_BRIEF), plan->per_brevity);
    for (size_t i = 0; i < query->boosts.count; i++) {
        if (plan->boosts[i] == 0)
            continue;
        dsl(out, "{'weight':$i,'filter':", (int64_t)llabs(plan->boosts[i]));
        dsl(out, plan->boosts[i] > 0 ? DSL_ALL_OF : DSL_NONE_OF);
        filter_json_write(out, self, &query->boosts.items[i].condition);
        dsl(out, DSL_END "}");
    }
    dsl(out, "]");
    if (least != NULL)
        dsl(out, "'min_score':$f", (double)*least);
    dsl(out, "}}");
}

best_choice score_plan_choose(cluster_search *self, const found_offer *scored, size_t number,
                              offer_terms read)
{
    const text_word *word = &self->query->text.words[number];
    best_choice best = {0};

    for (size_t i = 0; i < word->count; i++) {
        unsigned places = found_offer_places(self, scored, &word->choices[i], read);

        for (term_place place = 0; place < PLACE_COUNT; place++) {
            int64_t points = self->scores->words[number][i].of_place[place];

            if ((places >> place & 1) != 0 && (best.choice == NULL || points > best.points))
                best = (best_choice){&word->choices[i], place, points};
        }
    }
    return best;
}

bool score_plan_has_whole_title(cluster_search *self, const found_offer *scored, offer_terms read)
{
    const text_query *query = &self->query->text;
    bool has = self->scores->whole_title > 0 && read.title_words == self->scores->title_words;

    for (const text_word *word = query->words; has && word < query->words + query->count; word++)
        has = word->span == 0 ||
              found_offer_places(self, scored, word->choices, read) >> PLACE_COMPANION != 0;
    return has;
}

double score_plan_popularity(const score_plan *plan, const found_offer *scored)
{
    return plan->per_popularity * (double)popularity_level(scored->seen.popularity);
}

float score_plan_points(cluster_search *self, const found_offer *scored, offer_terms read)
{
    const score_plan *plan = self->scores;
    const engine_query *query = self->query;
    double points = score_plan_popularity(plan, scored) +
                    plan->per_brevity * (double)brevity_level(read.title_words);

    for (size_t i = 0; i < query->text.count; i++)
        points += (double)score_plan_choose(self, scored, i, read).points;
    if (score_plan_has_whole_title(self, scored, read))
        points += (double)plan->whole_title;
    for (size_t i = 0; i < query->boosts.count; i++) {
        if (found_offer_passes(self, scored, &query->boosts.items[i].condition) ==
            (plan->boosts[i] > 0))
            points += (double)llabs(plan->boosts[i]);
    }
    return (float)points;
}

float score_of_points(const score_plan *self, float points)
{
    return (float)exp((points - self->baseline) / POINTS_PER_E);
}
