#include "opensearch/hit_order.h"

#include "opensearch/keyword.h"

#include <math.h>

static level_kind kind_of(const sort_term *term)
{
    if (term->by_relevance)
        return LEVEL_POINTS;
    if (term->origin != NULL)
        return LEVEL_DISTANCE;
    return field_type_of(term->which.id) == FIELD_TYPE_PRICE ? LEVEL_AMOUNT : LEVEL_KEYWORD;
}

void hit_order_prepare(hit_order *out, cluster_search *within)
{
    const engine_query *query = within->query;

    *out = (hit_order){.within = within};
    for (const sort_term *term = query->sort; term < query->sort + query->sort_count; term++) {
        order_level level = {kind_of(term), term->descending || term->by_relevance, term->origin,
                             .of.which = term->which};

        if (level.kind == LEVEL_KEYWORD)
            level.of = searched_field_of(within, term->which, false);
        if (level.kind == LEVEL_DISTANCE && place_field_path(within, term->which) == NULL)
            continue; /* a field that the caller may not see, in which all offers are alike */
        out->has_distance |= level.kind == LEVEL_DISTANCE;
        out->levels[out->count++] = level;
    }
    out->levels[out->count++] =
        (order_level){LEVEL_KEYWORD, .of.home.path = OFFER_PATH(OFFER_NAME)};
}

static int compare_values(const order_value *left, const order_value *right, bool descending)
{
    if (left->is_missing || right->is_missing)
        return COMPARE(left->is_missing, right->is_missing);

    int order = COMPARE(left->real, right->real) + COMPARE(left->price, right->price) +
                slice_compare(left->keyword, right->keyword);

    return descending ? -order : order;
}

int hit_order_compare(const hit_order *self, const order_value *left, const order_value *right)
{
    int order = 0;

    for (size_t i = 0; order == 0 && i < self->count; i++)
        order = compare_values(&left[i], &right[i], self->levels[i].descending);
    return order;
}

typedef struct first_keyword {
    cluster_search *within;
    const order_level *level;
    order_value best;
} first_keyword;

static void consider_value(void *context, slice value)
{
    first_keyword *first = context;
    cluster_search *within = first->within;
    const order_level *level = first->level;
    order_value next = {.keyword = keyword_of(within, field_type_of(level->of.which.id), value)};

    if (level->descending && level->of.home.has_twins && keyword_is_number(next.keyword)) {
        buffer_append_byte(&within->scratch, KEYWORD_TWIN);
        buffer_append(&within->scratch, next.keyword);
        next.keyword = cluster_search_keep(within, &within->scratch);
    }
    if (compare_values(&next, &first->best, level->descending) < 0)
        first->best = next;
}

static order_value value_of(cluster_search *within, const order_level *level,
                            const found_offer *item)
{
    first_keyword first = {within, level, {.is_missing = true}};
    order_value value = {0};

    switch (level->kind) {
    case LEVEL_POINTS:
        return (order_value){.real = item->points};
    case LEVEL_DISTANCE:
        value.real = found_offer_distance(within, item, level->of.which, *level->origin);
        value.is_missing = isinf(value.real);
        return value;
    case LEVEL_AMOUNT:
        value.price = offer_prices_get(item->stored.prices->prices, level->of.which.id);
        value.is_missing = value.price == AMOUNT_NONE;
        return value;
    default:
        offer_visit_values(&item->seen, level->of.which, &within->tester.value, consider_value,
                           &first);
        return first.best;
    }
}

const order_value *hit_order_key(const hit_order *self, const found_offer *item)
{
    cluster_search *within = self->within;
    order_value *key = ARENA_ZEROED(within->pool, order_value, self->count);

    for (size_t i = 0; i + 1 < self->count; i++)
        key[i] = value_of(within, &self->levels[i], item);
    buffer_clear(&within->scratch);
    offer_write_name(&within->scratch, item->seen.source, item->seen.id);
    key[self->count - 1].keyword = cluster_search_keep(within, &within->scratch);
    return key;
}

static order_value read_bound(const order_level *level, const reply *given, arena *pool)
{
    order_value value = {0};

    switch (level->kind) {
    case LEVEL_POINTS:
        value.real = (float)reply_number(given);
        break;
    case LEVEL_DISTANCE: /* the cluster has those without a place first if the farthest are */
        value.real = reply_number(given) + (level->descending ? 1 : -1) * DISTANCE_DOUBT_KM;
        value.is_missing = isinf(value.real) && !level->descending;
        break;
    case LEVEL_AMOUNT:
        value.price = reply_integer(given);
        value.is_missing = value.price == INT64_MAX || value.price == INT64_MIN;
        break;
    default:
        value.keyword = reply_string(given, pool);
        value.is_missing = value.keyword.length == 0 || slice_is(value.keyword, KEYWORDS_START) ||
                           slice_is(value.keyword, KEYWORDS_END);
    }
    return value;
}

const order_value *hit_order_bound(const hit_order *self, const reply *sort)
{
    order_value *bound = ARENA_ZEROED(self->within->pool, order_value, self->count);
    const reply *given = reply_first(sort);

    for (size_t i = 0; i < self->count && given != NULL; i++, given = given->next)
        bound[i] = read_bound(&self->levels[i], given, self->within->pool);
    return bound;
}

void hit_order_pack(buffer *out, const hit_order *self, const order_value *key)
{
    for (const order_value *value = key; value < key + self->count; value++) {
        int64_t bits;

        memcpy(&bits, &value->real, sizeof bits);
        pack_integer(out, value->is_missing);
        pack_integer(out, bits);
        pack_integer(out, value->price);
        pack_text(out, value->keyword);
    }
}

const order_value *hit_order_unpack(const hit_order *self, unpacker *from)
{
    order_value *key = ARENA_ZEROED(self->within->pool, order_value, self->count);

    for (order_value *value = key; value < key + self->count; value++) {
        value->is_missing = unpack_integer(from) != 0;

        int64_t bits = unpack_integer(from);

        memcpy(&value->real, &bits, sizeof bits);
        value->price = unpack_integer(from);
        value->keyword = unpack_text(from);
    }
    return key;
}
