#include "index/sort_keys.h"

#include <math.h>

static const placed_offers *place_all(search *self, field which)
{
    placed_offers *parts = ARENA_ARRAY(self->pool, placed_offers, self->index->count);

    for (size_t i = 0; i < self->index->count; i++)
        parts[i] = placed_offers_of(self->index->parts[i].segment, which, self->pool);
    return parts;
}

void sort_keys_prepare(sort_keys *out, search *self)
{
    *out = (sort_keys){.within = self};
    for (size_t i = 0; i < self->query->sort_count; i++) {
        const sort_term *term = &self->query->sort[i];

        if (term->origin != NULL)
            out->placed[i] = place_all(self, term->which);
        else if (!term->by_relevance && field_type_of(term->which.id) != FIELD_TYPE_PRICE)
            out->orders[i] = field_order_get(self->orders, self->index, term->which, self->pool);
    }
}

static inline int64_t amount_key(amount value, bool descending)
{
    amount key = descending ? -value : value;

    return value == AMOUNT_NONE ? SORT_KEY_MISSING : key;
}

/* Numbers come before text in both directions. */
static inline int64_t place_key(const field_order *order, int64_t place, bool descending)
{
    int64_t key = place;

    if (descending)
        key = place <= order->number_count ? -place : order->count - place;
    return place == 0 ? SORT_KEY_MISSING : key;
}

/* An offer with several values goes by the one that comes first. *at is where to seek from. */
static int64_t sparse_key(const field_order *order, const ordered_column *of_part, size_t *at,
                          size_t offer_number, bool descending)
{
    const column *values = &of_part->values;
    int64_t best = SORT_KEY_MISSING;

    for (*at = column_seek(values, *at, offer_number);
         *at < values->sparse_count && values->sparse_offers[*at] == offer_number; ++*at) {
        int64_t key = place_key(order, of_part->places[values->sparse_values[*at] + 1], descending);

        best = MINIMUM(best, key);
    }
    return best;
}

/* The bits of a double that is not negative are in its order. */
static int64_t distance_key(const placed_offers *placed, const sort_term *term, size_t offer_number)
{
    double distance =
        placed_offers_distance(placed, offer_number, (geo_circle){*term->origin, INFINITY});
    int64_t key;

    if (isinf(distance))
        return SORT_KEY_MISSING;
    memcpy(&key, &distance, sizeof key);
    return term->descending ? -key : key;
}

static inline int64_t field_key(const sort_keys *sort, size_t level, size_t part, size_t *at,
                                size_t offer_number)
{
    const sort_term *term = &sort->within->query->sort[level];
    const field_order *order = sort->orders[level];

    if (order == NULL && term->origin != NULL)
        return distance_key(&sort->placed[level][part], term, offer_number);
    if (order == NULL) {
        offer_prices prices = price_table_get(sort->within->parts[part].prices, offer_number);

        return amount_key(offer_prices_get(prices, term->which.id), term->descending);
    }

    const ordered_column *of_part = &order->parts[part];

    if (of_part->values.dense == NULL)
        return sparse_key(order, of_part, at, offer_number, term->descending);
    return place_key(order, of_part->places[of_part->values.dense[offer_number]], term->descending);
}

void sort_keys_fill(int64_t *restrict keys, const sort_keys *sort, const match_list *matches,
                    const float *scores)
{
    const search *self = sort->within;
    const sort_term *first = self->query->sort;
    const uint16_t *offers = matches->offers;
    size_t count = matches->set.count;

    if (self->query->sort_count == 0) {
        for (size_t i = 0; i < count; i++)
            keys[i] = self->segment->ranks[offers[i]];
    } else if (first->by_relevance) {
        self->run->scores_to_keys(keys, scores, count);
    } else if (first->which.id == FIELD_PRICE) {
        for (size_t i = 0; i < count; i++)
            keys[i] = amount_key(price_table_price(self->prices, offers[i]), first->descending);
    } else {
        for (size_t i = 0, at = 0; i < count; i++)
            keys[i] = field_key(sort, 0, self->part_number, &at, offers[i]);
    }
}

int64_t sort_key_of(const sort_keys *sort, size_t level, const candidate *hit)
{
    size_t at = 0;

    if (sort->within->query->sort[level].by_relevance)
        return score_key(hit->score);
    return field_key(sort, level, hit->part, &at, hit->offer);
}

int sort_keys_compare_rest(const sort_keys *sort, const candidate *left, const candidate *right)
{
    for (size_t level = 1; level < sort->within->query->sort_count; level++) {
        int64_t of_left = sort_key_of(sort, level, left);
        int64_t of_right = sort_key_of(sort, level, right);

        if (of_left != of_right)
            return COMPARE(of_left, of_right);
    }
    return 0;
}
