#include "opensearch/found_product.h"

#include "model/location_stock.h"
#include "model/popularity.h"
#include "opensearch/packed_offer.h"
#include "opensearch/score_plan.h"
#include "text/value_key.h"

#include <math.h>

static void see_offer(found_offer *item, cluster_search *self)
{
    offer *seen = &item->seen;

    *seen = item->stored.item;
    if (item->stored.score != 0) {
        buffer_clear(&self->scratch);
        popularity_write_sum(&self->scratch, seen->popularity, item->stored.score);
        seen->popularity = cluster_search_keep(self, &self->scratch);
    }
    if (self->query->location.length == 0)
        return;
    if (!locations_find(&seen->stock, seen->locations, self->query->location))
        seen->stock = 0;
    seen->availability = location_availability(seen->availability, seen->stock);
}

status found_product_read(found_product **out, cluster_search *self, const reply *hit, error *err)
{
    const reply *packed = reply_at(hit, "fields." DOCUMENT_PACKED);
    found_product *product = ARENA_NEW(self->pool, found_product);
    bool is_sound =
        packed != NULL && packed->count > 0 &&
        product_key_parse(&product->key, reply_string(reply_at(hit, "_id"), self->pool));

    *out = product;
    product->offers = ARENA_ZEROED(self->pool, found_offer, is_sound ? packed->count : 0);
    for (const reply *each = reply_first(packed); is_sound && each != NULL; each = each->next) {
        found_offer *item = &product->offers[product->count++];

        item->product = product;
        is_sound = packed_offer_read(&item->stored, reply_string(each, self->pool),
                                     self->channel_number, self->pool);
        if (is_sound)
            see_offer(item, self);
    }
    if (is_sound)
        return STATUS_OK;
    return error_set(err, STATUS_UNAVAILABLE,
                     "a document in the search cluster is not Aisle's; run `aisle publish --full`");
}

typedef struct nearest {
    geo_point origin;
    double kilometres;
} nearest;

static void measure_place(void *context, slice value)
{
    nearest *best = context;
    geo_point place;

    if (geo_point_parse(&place, value))
        best->kilometres = fmin(best->kilometres, geo_kilometres_between(best->origin, place));
}

double found_offer_distance(cluster_search *self, const found_offer *placed, field which,
                            geo_point origin)
{
    nearest best = {origin, INFINITY};

    offer_visit_values(&placed->seen, which, &self->tester.value, measure_place, &best);
    return best.kilometres;
}

static bool passes(cluster_search *self, const found_offer *tested, const filter *node,
                   bool ignores_location)
{
    ignores_location |= node->ignores_location;
    switch (node->kind) {
    case FILTER_PRODUCT:
        return product_key_equals(node->product, tested->product->key);
    case FILTER_SHARE:
        return filter_takes_product(node, tested->product->key);
    case FILTER_NEAR:
        return found_offer_distance(self, tested, node->which, node->circle->centre) <=
               node->circle->kilometres;
    case FILTER_VALUES:
    case FILTER_AMOUNTS:
        return matcher_takes(&self->tester, node,
                             ignores_location && location_decides(node->which.id)
                                 ? &tested->stored.item
                                 : &tested->seen,
                             tested->stored.prices->prices);
    default:
        for (size_t i = 0; i < node->count; i++) {
            if (passes(self, tested, &node->operands[i], ignores_location) !=
                (node->kind == FILTER_AND))
                return node->kind == FILTER_OR;
        }
        return node->kind != FILTER_OR;
    }
}

bool found_offer_passes(cluster_search *self, const found_offer *tested, const filter *node)
{
    return passes(self, tested, node, false);
}

offer_terms found_offer_read_words(cluster_search *self, const found_offer *item)
{
    if (self->query->text.count == 0)
        return (offer_terms){0};
    if (self->words == NULL)
        self->words = cluster_link_take_words(self->link, self->index.layout);
    return offer_words_read(self->words, &item->stored.item);
}

static unsigned places_of(uint8_t impact)
{
    return impact != 0 ? 1U << term_place_of(impact) : 0;
}

unsigned found_offer_places(cluster_search *self, const found_offer *item,
                            const text_choice *choice, offer_terms read)
{
    const term_reader *terms = self->words->terms;
    slice_list asked = choice->terms;
    unsigned places = 0;
    uint8_t impact;

    if (choice->kind == CHOICE_GTIN) {
        buffer_clear(&self->scratch);
        value_key_write(&self->scratch, FIELD_TYPE_GTIN, item->seen.gtin);
        return slice_equals(buffer_slice(&self->scratch), asked.items[0]) ? 1U << PLACE_CODE : 0;
    }
    if (choice->kind == CHOICE_PREFIX) {
        for (size_t i = 0; i < read.count; i++) {
            if (slice_starts_with(term_reader_get(&impact, terms, i), asked.items[0]))
                places |= places_of(impact);
        }
        return places;
    }
    for (size_t i = 0; i < asked.count; i++) {
        unsigned of_term = places_of(term_reader_find(terms, asked.items[i]));

        if (choice->kind == CHOICE_ALL && of_term == 0)
            return 0;
        places = choice->kind == CHOICE_ALL ? of_term : places | of_term;
    }
    return places;
}

static bool has_words(cluster_search *self, const found_offer *item, offer_terms read)
{
    const text_query *query = &self->query->text;
    size_t counted = 0;

    for (const text_word *word = query->words; word < query->words + query->count; word++) {
        bool has_word = false;

        for (size_t i = 0; !has_word && i < word->count; i++)
            has_word = found_offer_places(self, item, &word->choices[i], read) != 0;
        if (!has_word && word->need == NEED_REQUIRED)
            return false;
        counted += has_word && word->need == NEED_COUNTED;
    }
    return counted >= query->least;
}

static void judge_offer(found_offer *item, cluster_search *self)
{
    if ((!item->stored.prices->is_sold && self->channel_number != ANY_CHANNEL) ||
        !found_offer_passes(self, item, &self->query->condition))
        return;

    offer_terms read = found_offer_read_words(self, item);

    item->matches = has_words(self, item, read);
    if (item->matches && self->scores != NULL)
        item->points = score_plan_points(self, item, read);
}

void found_product_judge(found_product *product, cluster_search *self, const float *points)
{
    /* The cluster has said all there is to say of a lone offer. */
    if (product->count == 1 && (points != NULL || self->scores == NULL)) {
        product->offers->matches = true;
        product->offers->points = points != NULL ? *points : 0;
        product->match_count = 1;
        return;
    }
    for (size_t i = 0; i < product->count; i++) {
        judge_offer(&product->offers[i], self);
        product->match_count += product->offers[i].matches;
    }
}
