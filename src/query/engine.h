/* What search asks of an engine, with all parsing and analysis done, and what it gets back. */
#ifndef AISLE_QUERY_ENGINE_H
#define AISLE_QUERY_ENGINE_H

#include "query/name_query.h"
#include "query/prices.h"
#include "query/text_query.h"
#include "text/lexicon.h"

#include <stdatomic.h>

enum { SORT_MAX_TERMS = 8 };

/* Multiplies the score of the offers that pass. Below one, it buries them. */
typedef struct score_boost {
    filter condition;
    float factor;
    slice name; /* for explanations */
} score_boost;

typedef struct boost_list {
    const score_boost *items;
    size_t count;
} boost_list;

typedef struct sort_term {
    bool by_relevance;
    field which;
    bool descending;
    const geo_point *origin; /* unless NULL, by how far the field's nearest place is from here */
} sort_term;

typedef struct field_list {
    const field *items;
    size_t count;
} field_list;

/* What completions need to know of the matching offers. */
typedef struct survey_request {
    slice_list terms;
    size_t most_titles;
    bool with_codes; /* each of those offers' MPN and SKU counts as a title too */
} survey_request;

typedef struct survey_result {
    const uint64_t *term_counts; /* beside the terms: how many of the offers have each */
    slice_list titles;           /* in folded case, and spread evenly over the offers */
} survey_result;

typedef struct engine_query {
    text_query text;
    filter condition;  /* an AND, whose operands are the top-level terms */
    boost_list boosts; /* without words, every offer starts at a score of one */
    field_list facets;
    size_t facet_limit;
    const sort_term *sort; /* ties go by source and id */
    size_t sort_count;
    field_list variants;
    const filter *variants_among; /* unless NULL, only the offers that pass give their values */
    bool by_product;
    bool explains;
    size_t offset;
    size_t limit;
    slice after; /* empty, or the `position` of an earlier result of the same query and view */
    price_list *prices;
    slice channel;    /* whose prices those are */
    int64_t deadline; /* on clock_microseconds, or zero. Past it, the search gives STATUS_LATE */

    /* Unless NULL, facets list only the values that match, and categories of any depth. */
    const name_query *facet_values;
    const survey_request *survey;          /* may be NULL */
    const struct aggregation *aggregation; /* likewise; see query/aggregation.h */
    const struct census_request *census;   /* likewise; see query/category_census.h */

    /* Unless empty, `stock` and `availability` are this store's throughout, as
     * model/location_stock.h has them. Prices stay as they are. */
    slice location;

    /* Only for an engine that asks a cluster. */
    bool spares_spellings;  /* facets' values may be given in folded case */
    buffer *shown_requests; /* unless NULL, it gets what is sent, with blank lines between */
} engine_query;

typedef struct variant_value {
    slice value;
    availability availability; /* the best among the product's offers with the value */
} variant_value;

typedef struct variant_list {
    variant_value *items;
    size_t count;
} variant_list;

typedef struct engine_hit {
    slice source;
    slice id;
    const offer *item;    /* as the engine has it, or NULL if it keeps no offers */
    slice own_popularity; /* of that offer, without what events add */
    product_key product;
    offer_prices prices;
    size_t offers; /* the product's matching ones, which `price_range` is of */
    amount_range price_range;
    float score;
    score_explanation *why; /* if the query asks for it, and is sorted by relevance */
    variant_list *variants; /* one for each field of the query's */
} engine_hit;

typedef struct facet_value {
    slice value;
    uint64_t count;
} facet_value;

typedef struct facet_result {
    facet_value *values;
    size_t count;
    amount_range range; /* instead, for a field of FIELD_TYPE_PRICE */
} facet_result;

/* It lives in the arena that was given, its texts too, and may also borrow from the engine. */
typedef struct engine_result {
    uint64_t total;
    engine_hit *hits;
    size_t hit_count;
    slice position; /* of the last hit if more follow it, else empty */
    facet_result *facets;
    bool is_inexact; /* a facet may lack a value, or be off in a count or in the end of a range */
    survey_result survey;
    struct aggregated *aggregated; /* if the query has an aggregation */
} engine_result;

typedef struct offer_place {
    const offer_columns *columns;
    size_t batch;
    size_t number;
} offer_place;

typedef struct source_count {
    slice name;
    uint64_t offers;
} source_count;

typedef struct source_counts {
    const source_count *items;
    size_t count;
} source_counts;

/* One moment of a catalog as an engine holds it. It never changes, and any thread may search it. */
typedef struct engine engine;

typedef struct engine_functions {
    status (*search)(engine_result *out, engine *self, const engine_query *query, arena *pool,
                     error *err);

    /* How many offers have the term, on any channel. */
    uint64_t (*count_term)(engine *self, slice term);

    /* Borrowed from the engine. */
    lexicon_list (*lexicons)(engine *self);

    /* The same for the words of one field's values. */
    lexicon_list (*value_lexicons)(engine *self, field which, analyzer *reader, arena *pool);

    /* Whether any offer has a value for the field. */
    bool (*has_field)(engine *self, field which);

    /* The attributes that some offer has, in byte order. */
    slice_list (*attribute_names)(engine *self, arena *pool);

    /* The sources that have offers, in byte order. */
    source_counts (*sources)(engine *self, arena *pool);

    /* Whether the source has offers, or lately had. */
    bool (*has_source)(engine *self, slice name);

    /* Whether some offer's stock by location names the store, or lately did. */
    bool (*has_location)(engine *self, slice name);

    /* All its offers, each live in exactly one batch. */
    batch_list (*batches)(engine *self, arena *pool);

    /* Where a live offer is. If *place is set, it is tried first. */
    bool (*locate)(offer_place *place, engine *self, slice source, slice id);
    void (*close)(engine *self);
} engine_functions;

struct engine {
    const engine_functions *functions;
    atomic_size_t holders;
    uint64_t offer_count;
};

static inline engine *engine_retain(engine *self)
{
    self->holders++;
    return self;
}

static inline void engine_release(engine *self)
{
    if (self != NULL && --self->holders == 0)
        self->functions->close(self);
}

#endif
