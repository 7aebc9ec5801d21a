#include "opensearch/hit_details.h"

#include "opensearch/score_plan.h"
#include "opensearch/spellings.h"

typedef struct variant_gatherer {
    cluster_search *within;
    field_type type;
    availability state;          /* of the offer in hand */
    VECTOR(variant_value) found; /* with keywords for values */
} variant_gatherer;

static void add_variant(void *context, slice value)
{
    variant_gatherer *self = context;

    VECTOR_PUSH(&self->found,
                (variant_value){keyword_of(self->within, self->type, value), self->state});
}

static int compare_variants(const void *left_item, const void *right_item)
{
    const variant_value *left = left_item;
    const variant_value *right = right_item;
    int order = slice_compare(left->value, right->value);

    return order != 0 ? order
                      : COMPARE(availability_readiness(left->availability),
                                availability_readiness(right->availability));
}

/* Of all the product's offers on sale, matching or not. */
static variant_list list_variants(cluster_search *within, const found_product *product, field which)
{
    const filter *among = within->query->variants_among;
    variant_gatherer self = {within, .type = field_type_of(which.id)};

    for (const found_offer *item = product->offers; item < product->offers + product->count;
         item++) {
        self.state = item->seen.availability;
        if (item->stored.prices->is_sold &&
            (among == NULL || found_offer_passes(within, item, among)))
            offer_visit_values(&item->seen, which, &within->tester.value, add_variant, &self);
    }
    memory_sort(self.found.items, self.found.count, sizeof(variant_value), compare_variants);

    variant_list made = {ARENA_ARRAY(within->pool, variant_value, self.found.count), 0};

    for (size_t i = 0; i < self.found.count; i++) {
        if (i == 0 || !slice_equals(self.found.items[i].value, self.found.items[i - 1].value))
            made.items[made.count++] = self.found.items[i];
    }
    free(self.found.items);
    return made;
}

static void add_variants(engine_result *out, cluster_search *within, const ranked_offer *page,
                         spelling_requests *unspelled)
{
    field_list fields = within->query->variants;

    for (size_t at = 0; at < fields.count; at++) {
        for (size_t i = 0; i < out->hit_count; i++) {
            variant_list *list = &out->hits[i].variants[at];

            *list = list_variants(within, page[i].item->product, fields.items[at]);
            for (size_t value = 0; value < list->count; value++)
                VECTOR_PUSH(unspelled,
                            (spelling_request){fields.items[at], &list->items[value].value});
        }
    }
}

/* A primary adds the scores of its own view to the offers that it shows. */
static const offer *offer_to_show(cluster_search *within, const found_offer *found)
{
    offer *shown = ARENA_NEW(within->pool, offer);

    *shown = found->stored.item;
    if (within->embedded == NULL)
        shown->popularity = found->seen.popularity;
    return shown;
}

static engine_hit describe(cluster_search *within, const found_offer *found)
{
    const found_product *product = found->product;
    engine_hit hit = {
        .source = found->seen.source,
        .id = found->seen.id,
        .item = offer_to_show(within, found),
        .own_popularity = found->stored.item.popularity,
        .product = product->key,
        .prices = found->stored.prices->prices,
        .offers = product->match_count,
        .price_range = PRICE_RANGE_EMPTY,
        .score = within->scores != NULL ? score_of_points(within->scores, found->points) : 0,
        .variants = ARENA_ARRAY(within->pool, variant_list, within->query->variants.count),
    };

    for (size_t i = 0; i < product->count; i++) {
        if (product->offers[i].matches)
            price_range_add(&hit.price_range, product->offers[i].stored.prices->prices.price);
    }
    if (within->query->explains && within->scores != NULL)
        hit.why = score_plan_explain(within, found, found_offer_read_words(within, found));
    return hit;
}

status cluster_hits_describe(engine_result *out, const hit_stream *stream, error *err)
{
    cluster_search *within = stream->order.within;
    size_t end = MINIMUM(stream->best.count, stream->wanted);
    size_t start = MINIMUM(within->query->offset, end);
    spelling_requests unspelled = {0};

    out->hit_count = end - start;
    out->hits = ARENA_ARRAY(within->pool, engine_hit, out->hit_count);
    out->position = hit_stream_position(stream);
    if (out->hit_count == 0)
        return STATUS_OK;
    for (size_t i = start; i < end; i++)
        out->hits[i - start] = describe(within, stream->best.items[i].item);
    add_variants(out, within, stream->best.items + start, &unspelled);
    return spellings_find(&unspelled, within, err);
}
