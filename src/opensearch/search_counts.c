#include "opensearch/search_counts.h"

#include "opensearch/query_dsl.h"
#include "opensearch/spellings.h"
#include "opensearch/words_json.h"

/* The first facet that ignores the term, or their count. */
static size_t facet_ignoring(field_list facets, const filter *term)
{
    size_t at = 0;

    while (at < facets.count && !filter_mentions_only(term, facets.items[at]))
        at++;
    return at;
}

static filter terms_ignored_by(cluster_search *within, size_t facet)
{
    const filter *all = &within->query->condition;
    filter own = {FILTER_AND, .operands = ARENA_ARRAY(within->pool, filter, all->count)};

    for (size_t i = 0; i < all->count; i++) {
        if (facet_ignoring(within->query->facets, &all->operands[i]) == facet)
            own.operands[own.count++] = all->operands[i];
    }
    return own;
}

void search_counts_start(search_counts *out, cluster_search *within)
{
    field_list facets = within->query->facets;
    filter shared = terms_ignored_by(within, facets.count);
    buffer text = {0};

    *out =
        (search_counts){within, .facets = ARENA_ZEROED(within->pool, counted_facet, facets.count)};
    dsl(&text, DSL_ALL_OF "$r", within->eligible);
    filter_json_write(&text, within, &shared);
    dsl(&text, DSL_END);
    out->shared = cluster_search_keep(within, &text);
    for (size_t i = 0; i < facets.count; i++) {
        filter own = terms_ignored_by(within, i);

        facet_terms_prepare(&out->facets[i].terms, within, facets.items[i], &own);
        if (own.count > 0)
            filter_json_write(&text, within, &own);
        out->facets[i].own = cluster_search_keep(within, &text);
        out->facets[i].is_due = true;
    }
    buffer_free(&text);
}

/* The terms of every facet but one. */
static void write_own_terms(buffer *out, const search_counts *self, size_t skipped)
{
    dsl(out, "'filter':" DSL_ALL_OF);
    for (size_t i = 0; i < self->within->query->facets.count; i++) {
        if (i != skipped && self->facets[i].own.length > 0)
            dsl(out, "$r", self->facets[i].own);
    }
    dsl(out, DSL_END);
}

static void write_facet(buffer *out, const search_counts *self, size_t number)
{
    dsl(out, "'facet$z':{", number);
    write_own_terms(out, self, number);
    dsl(out, "'aggs':{");
    facet_terms_write(out, &self->facets[number].terms, self->within);
    dsl(out, "}}");
}

static slice_list surveyed_terms(const engine_query *query)
{
    return query->survey != NULL ? query->survey->terms : (slice_list){0};
}

static void write_total(buffer *out, const search_counts *self)
{
    slice_list terms = surveyed_terms(self->within->query);

    dsl(out, "'all':{");
    write_own_terms(out, self, SIZE_MAX);
    dsl(out, "'aggs':{");
    if (self->within->query->by_product)
        dsl(out, "'products':{'reverse_nested':{}}");
    if (terms.count > 0) {
        dsl(out, "'terms':{'filters':{'filters':[");
        for (size_t i = 0; i < terms.count; i++)
            words_json_write_choice(out, self->within,
                                    &(text_choice){CHOICE_ALL, .terms = {&terms.items[i], 1}},
                                    PLACE_DESCRIPTION);
        dsl(out, "]}}");
    }
    dsl(out, "}}");
}

static size_t begin_part(const search_counts *self)
{
    size_t part = search_part_begin(self->within, true);

    search_part_write_query(self->within, self->shared, false, SLICE(""));
    dsl(&self->within->request,
        "'track_total_hits':false,'aggs':{'offers':{'nested':{'path':'" DOCUMENT_OFFERS "'},"
        "'aggs':{'found':{'filter':$r,'aggs':{",
        self->shared);
    return part;
}

static void end_part(const search_counts *self)
{
    dsl(&self->within->request, "}}}}}");
    search_part_end(self->within);
}

static bool counts_only_products(const engine_query *query)
{
    return query->by_product && query->facets.count == 0 && surveyed_terms(query).count == 0;
}

void search_counts_ask(search_counts *self)
{
    cluster_search *within = self->within;
    buffer *out = &within->request;

    if (counts_only_products(within->query)) {
        self->part = search_part_begin(within, true);
        search_part_write_query(within, self->shared, false, SLICE(""));
        dsl(out, "'track_total_hits':true");
        search_part_end(within);
        return;
    }
    if (!self->has_total) {
        self->part = begin_part(self);
        write_total(out, self);
    }

    /* One that is asked for again gets a part to itself, since the limit on buckets is a part's. */
    for (size_t i = 0; i < within->query->facets.count; i++) {
        if (!self->facets[i].is_due)
            continue;
        self->facets[i].part = self->has_total ? begin_part(self) : self->part;
        write_facet(out, self, i);
        if (self->has_total)
            end_part(self);
    }
    if (!self->has_total)
        end_part(self);
}

static void take_total(engine_result *out, const search_counts *self, const reply *part)
{
    cluster_search *within = self->within;
    const reply *all = reply_at(part, "aggregations.offers.found.all");
    size_t term_count = surveyed_terms(within->query).count;
    uint64_t *counts = ARENA_ZEROED(within->pool, uint64_t, term_count);
    size_t at = 0;

    out->total = counts_only_products(within->query)
                     ? (uint64_t)reply_integer(reply_at(part, "hits.total.value"))
                     : cluster_count_units(within, all);
    FOR_EACH_REPLY(each, reply_at(all, "terms.buckets"))
    {
        if (at < term_count)
            counts[at++] = (uint64_t)reply_integer(reply_at(each, "doc_count"));
    }
    out->survey.term_counts = counts;
}

void search_counts_take(engine_result *out, search_counts *self, const reply *const *parts)
{
    cluster_search *within = self->within;

    if (!self->has_total)
        take_total(out, self, parts[self->part]);
    self->has_total = true;
    self->is_done = true;
    for (size_t i = 0; i < within->query->facets.count; i++) {
        counted_facet *facet = &self->facets[i];

        if (!facet->is_due)
            continue;
        facet->is_due = facet_terms_read(
            &facet->terms, within,
            reply_at(parts[facet->part],
                     arena_printf(within->pool, "aggregations.offers.found.facet%zu", i)));
        self->is_done &= !facet->is_due;
    }
}

status search_counts_finish(engine_result *out, const search_counts *self, error *err)
{
    field_list facets = self->within->query->facets;
    spelling_requests unspelled = {0};

    out->facets = ARENA_ARRAY(self->within->pool, facet_result, facets.count);
    for (size_t i = 0; i < facets.count; i++) {
        out->facets[i] = self->facets[i].terms.result;
        out->is_inexact |= !self->facets[i].terms.is_settled;
        for (size_t at = 0; at < out->facets[i].count; at++)
            VECTOR_PUSH(&unspelled,
                        (spelling_request){facets.items[i], &out->facets[i].values[at].value});
    }
    return spellings_find(&unspelled, self->within, err);
}
