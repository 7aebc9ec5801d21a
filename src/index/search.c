#include "index/search.h"

#include "base/clock.h"
#include "index/census.h"
#include "index/facet_count.h"
#include "index/filter_bits.h"
#include "index/hit_details.h"
#include "index/match_aggregate.h"
#include "index/match_survey.h"
#include "index/part_ranking.h"
#include "index/text_match.h"

typedef struct search_plan {
    const found_word *words;
    text_score *scores; /* NULL unless the order needs them */
    filter shared;      /* the terms that bear on the hits and on every facet */
    filter *own;        /* for each facet, the terms that it ignores */
    uint64_t **kept; /* for each facet with any: the offers that pass the shared terms and those */
    facet_count **facets;
    ranking *best;
    part_ranking *ranker;
    match_list *matches;
    match_list *split; /* those of them in split products */
} search_plan;

/* A vector that straddles two cache lines takes twice as long. */
static spare_bits *new_bits(arena *pool)
{
    enum { LINE_BYTES = 64 };
    char *room = ARENA_ARRAY(pool, char, sizeof(spare_bits) + LINE_BYTES);

    return (spare_bits *)(room + -(uintptr_t)room % LINE_BYTES);
}

uint64_t *search_take_bits(search *self)
{
    spare_bits *taken = self->spare != NULL ? self->spare : new_bits(self->pool);

    self->spare = self->spare != NULL ? taken->next : NULL;
    return taken->words;
}

void search_return_bits(search *self, uint64_t *bits)
{
    void *returned = bits;

    ((spare_bits *)returned)->next = self->spare;
    self->spare = returned;
}

bool search_is_late(search *self)
{
    self->is_late = self->query->deadline != 0 && clock_microseconds() > self->query->deadline;
    return self->is_late;
}

const price_table *search_prices(search *self, size_t part_number)
{
    price_list *list = self->query->prices;
    searched_part *part = &self->parts[part_number];

    if (part->prices == NULL)
        part->prices = list->price_columns(list, &self->index->parts[part_number].segment->columns);
    return part->prices;
}

static void share_out_terms(search_plan *plan, search *self)
{
    const filter *all = &self->query->condition;
    field_list facets = self->query->facets;
    filter *terms = ARENA_ARRAY(self->pool, filter, all->count);
    size_t taken = 0;

    for (size_t i = 0; i < all->count; i++)
        terms[i] = all->operands[i];
    for (size_t facet = 0; facet < facets.count; facet++) {
        size_t first = taken;

        for (size_t i = taken; i < all->count; i++) {
            filter term = terms[i];

            if (filter_mentions_only(&term, facets.items[facet])) {
                terms[i] = terms[taken];
                terms[taken++] = term;
            }
        }
        plan->own[facet] = (filter){FILTER_AND, taken - first, .operands = terms + first};
    }
    plan->shared = (filter){FILTER_AND, all->count - taken, .operands = terms + taken};
}

static void make_plan(search_plan *plan, search *self)
{
    field_list facets = self->query->facets;
    arena *pool = self->pool;

    plan->words = found_words_new(self, ranking_needs_scores(plan->best));
    plan->scores = ranking_needs_scores(plan->best) ? text_score_new(self, plan->words) : NULL;
    plan->ranker = part_ranking_new(self, plan->best, plan->scores);
    plan->own = ARENA_ARRAY(pool, filter, facets.count);
    plan->kept = ARENA_ZEROED(pool, uint64_t *, facets.count);
    plan->facets = ARENA_ARRAY(pool, facet_count *, facets.count);
    share_out_terms(plan, self);
    for (size_t i = 0; i < facets.count; i++) {
        plan->facets[i] = facet_count_new(self, facets.items[i], &plan->own[i]);
        if (plan->own[i].count > 0)
            plan->kept[i] = search_take_bits(self);
    }
    plan->matches = match_list_new(self);
    plan->split = match_list_new(self);
}

/* Applies the terms of every facet but one. */
static bool apply_own_terms(uint64_t *bits, const search_plan *plan, search *self, size_t skipped)
{
    for (size_t i = 0; i < self->query->facets.count; i++) {
        if (i != skipped && plan->kept[i] != NULL &&
            !self->run->intersect(bits, plan->kept[i], self->segment->words))
            return false;
    }
    return true;
}

/* Those that ignore some terms each have their own set of offers. */
static void count_wider_facets(search_plan *plan, search *self, const uint64_t *shared)
{
    size_t words = self->segment->words;
    uint64_t *bits = search_take_bits(self);

    for (size_t i = 0; i < self->query->facets.count; i++) {
        if (plan->kept[i] == NULL)
            continue;
        bitset_copy(plan->kept[i], shared, words);
        filter_narrow(plan->kept[i], self, &plan->own[i]);
    }
    for (size_t i = 0; i < self->query->facets.count; i++) {
        if (plan->kept[i] == NULL)
            continue;
        bitset_copy(bits, shared, words);
        if (apply_own_terms(bits, plan, self, i) &&
            !facet_count_add_set(plan->facets[i], self, bits))
            facet_count_add(plan->facets[i], self, match_list_take(plan->matches, self, bits),
                            match_list_fill_split(plan->split, self, bits));
    }
    search_return_bits(self, bits);
}

static void count_matches(search_plan *plan, search *self, match_list *matches)
{
    const uint64_t *bits = matches->set.bits;
    match_list *split = NULL;

    for (size_t i = 0; i < self->query->facets.count; i++) {
        if (plan->kept[i] != NULL || facet_count_add_set(plan->facets[i], self, bits))
            continue;
        if (split == NULL)
            split = match_list_fill_split(plan->split, self, bits);
        facet_count_add(plan->facets[i], self, matches, split);
    }
    ranking_count(plan->best, matches);
}

/* Keeps `bits` if it has any matches. */
static void search_part(search_plan *plan, search *self, uint64_t *bits)
{
    size_t words = self->segment->words;

    if (!text_match_find(bits, plan->words, self))
        return;
    self->prices = search_prices(self, self->part_number);
    if ((self->prices->sold != NULL && !self->run->intersect(bits, self->prices->sold, words)) ||
        !filter_narrow(bits, self, &plan->shared))
        return;
    count_wider_facets(plan, self, bits);
    if (!apply_own_terms(bits, plan, self, SIZE_MAX))
        return;

    self->parts[self->part_number].matches = bits;
    count_matches(plan, self, match_list_take(plan->matches, self, bits));
    part_ranking_add(plan->ranker, self, plan->matches, plan->split);
}

void search_enter_part(search *self, uint32_t number)
{
    self->part_number = number;
    self->part = &self->index->parts[number];
    self->segment = self->part->segment;
    self->split_offers = self->query->by_product ? self->part->split_offers : NULL;
}

void search_return_to(search *self, uint32_t part_number)
{
    search_enter_part(self, part_number);
    self->prices = search_prices(self, part_number);
}

bool search_is_among(search *self, uint32_t part_number, size_t offer_number)
{
    searched_part *part = &self->parts[part_number];

    if (self->query->variants_among == NULL)
        return true;
    if (part->among == NULL) {
        uint64_t *bits = search_take_bits(self);

        search_return_to(self, part_number);
        bitset_fill(bits, self->segment->count);
        if (!filter_narrow(bits, self, self->query->variants_among))
            bitset_clear(bits, self->segment->words);
        part->among = bits;
    }
    return bitset_has(part->among, offer_number);
}

static score_explanation *explain_hit(search_plan *plan, search *self, const candidate *hit)
{
    uint64_t *bits = search_take_bits(self);

    search_return_to(self, hit->part);
    bitset_clear(bits, self->segment->words);
    bitset_add(bits, hit->offer);

    score_explanation *why =
        text_score_explain(plan->scores, self, match_list_fill(plan->matches, self, bits));

    search_return_bits(self, bits);
    return why;
}

/* Each is matched, counted and ranked in one go, while its postings are in the cache. */
static void search_parts(search_plan *plan, search *self)
{
    uint32_t *parts = ARENA_ARRAY(self->pool, uint32_t, self->index->count);
    size_t count = 0;

    for (uint32_t i = 0; i < self->index->count; i++) {
        if (text_match_is_possible(plan->words, self, i))
            parts[count++] = i;
    }
    part_ranking_order(parts, count, plan->ranker, self);
    for (size_t i = 0; i < count && !search_is_late(self); i++) {
        uint64_t *bits = search_take_bits(self);

        if (i + 1 < count)
            text_match_prefetch(plan->words, self, parts[i + 1]);
        search_enter_part(self, parts[i]);
        search_part(plan, self, bits);
        if (self->parts[parts[i]].matches == NULL)
            search_return_bits(self, bits);
    }
}

static status too_late(error *err)
{
    return error_set(err, STATUS_LATE,
                     "the query was stopped at its deadline; ask for less at once, with a simpler "
                     "filter or fewer facets, or try again when the server is less busy");
}

status index_search(engine_result *out, const generation *index, field_orders *orders,
                    const engine_query *query, arena *pool, error *err)
{
    search self = {index, orders,
                   query, kernels_best(),
                   pool,  .parts = ARENA_ZEROED(pool, searched_part, index->count)};
    search_plan plan = {0};
    status result;

    ASSERT(query->condition.kind == FILTER_AND);
    for (size_t i = 0; i < index->count; i++)
        self.largest_part = MAXIMUM(self.largest_part, index->parts[i].segment->count);
    self.largest_part += KERNEL_SLACK;
    *out = (engine_result){.facets = ARENA_ARRAY(pool, facet_result, query->facets.count)};
    if ((result = ranking_new(&plan.best, &self, err)) != STATUS_OK)
        return result;
    if (query->text.count == 0) /* words may well rule out whole segments, unpriced */
        query->prices->prepare(query->prices, generation_batches(index, pool));
    make_plan(&plan, &self);
    search_parts(&plan, &self);
    for (size_t i = 0; i < query->facets.count; i++)
        out->facets[i] = facet_count_finish(plan.facets[i], &self);
    if (query->survey != NULL)
        out->survey = match_survey(&self, query->survey);
    if (query->census != NULL)
        census_update(&self, query->census);
    if (query->aggregation != NULL &&
        (result = match_aggregate(&out->aggregated, &self, err)) != STATUS_OK)
        return result;

    const candidate *page = ranking_finish(out, plan.best);

    if (self.is_late)
        return too_late(err);
    out->hits = ARENA_ARRAY(pool, engine_hit, out->hit_count);
    hits_describe(out->hits, &self, page, out->hit_count);
    for (size_t i = 0; query->explains && plan.scores != NULL && i < out->hit_count; i++)
        out->hits[i].why = explain_hit(&plan, &self, &page[i]);
    return self.is_late ? too_late(err) : STATUS_OK;
}
