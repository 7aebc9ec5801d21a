#include "index/filter_bits.h"

#include "index/store_view.h"

#include "index/distances.h"

enum { STEPS_PER_LOOK_AT_CLOCK = 64 };

_Static_assert(PRICE_BLOCK_OFFERS == KERNEL_BLOCK_WORDS * WORD_BITS,
               "kernels read blocks of prices");

static bool has_any(const uint64_t *bits, size_t words)
{
    return bitset_next(bits, words, 0) < words * WORD_BITS;
}

static bool keep_within(uint64_t *bits, search *self, const amount *const *blocks,
                        amount_range range)
{
    size_t words = self->segment->words;

    if (range.least > range.most)
        bitset_clear(bits, words);
    return self->run->keep_within(bits, words, blocks, range.least, range.most);
}

static bool is_price_range(const filter *node)
{
    return node->kind == FILTER_AMOUNTS && node->count == 1 && node->which.id == FIELD_PRICE;
}

/* Prices are looked up offer by offer, so they go last, and a range's two ends go together. */
static bool narrow_by_all(uint64_t *bits, search *self, const filter *node)
{
    amount_range range = {0, AMOUNT_LIMIT};
    bool has_range = false;

    for (size_t i = 0; i < node->count; i++) {
        const filter *operand = &node->operands[i];

        if (is_price_range(operand)) {
            range.least = MAXIMUM(range.least, operand->amounts->least);
            range.most = MINIMUM(range.most, operand->amounts->most);
            has_range = true;
        } else if (!filter_narrow(bits, self, operand)) {
            return false;
        }
    }
    return !has_range || keep_within(bits, self, self->prices->price, range);
}

/* Leaves the offers that no operand takes. */
static bool drop_taken(uint64_t *bits, search *self, const filter *node)
{
    size_t words = self->segment->words;
    uint64_t *taken = search_take_bits(self);
    bool is_any_left = true;

    for (size_t i = 0; is_any_left && i < node->count; i++) {
        bitset_copy(taken, bits, words);
        if (filter_narrow(taken, self, &node->operands[i]))
            is_any_left = self->run->subtract(bits, taken, words);
    }
    search_return_bits(self, taken);
    return is_any_left;
}

static void select_product(uint64_t *bits, const segment *offers, product_key key)
{
    for (size_t at = segment_find_product(offers, key); at < offers->run_count; at++) {
        size_t run = offers->runs_by_key[at];

        if (!product_key_equals(offers->run_keys[run], key))
            return;
        run_add_offers(bits, offers, run);
    }
}

static bool is_decided_by_store(const search *self, const filter *node)
{
    return self->orders->store != NULL && location_decides(node->which.id);
}

/* Of a product or of values, as segment_select gives it. It is right only for those in `among`. */
static const uint64_t *select_set(uint64_t *room, search *self, const filter *node,
                                  const uint64_t *among)
{
    if (node->kind != FILTER_PRODUCT && !is_decided_by_store(self, node))
        return segment_select(room, self->segment, node);
    bitset_clear(room, self->segment->words);
    if (node->kind == FILTER_PRODUCT)
        select_product(room, self->segment, node->product);
    else
        store_view_select(room, self->orders->store, self->part_number, node, among);
    return room;
}

static bool narrow_by_set(uint64_t *bits, search *self, const filter *node)
{
    size_t words = self->segment->words;
    uint64_t *room = search_take_bits(self);
    const uint64_t *selected;
    bool is_any_left = false;

    if (node->kind == FILTER_OR) {
        bitset_copy(room, bits, words);
        drop_taken(room, self, node);
        is_any_left = self->run->subtract(bits, room, words);
    } else if ((selected = select_set(room, self, node, bits)) != NULL) {
        is_any_left = self->run->intersect(bits, selected, words);
    } else {
        bitset_clear(bits, words);
    }
    search_return_bits(self, room);
    return is_any_left;
}

static bool takes_offer(const search *self, const filter *node, size_t offer_number)
{
    const segment *offers = self->segment;

    if (node->kind == FILTER_SHARE)
        return filter_takes_product(node, offers->run_keys[offers->run_of[offer_number]]);
    return filter_takes_amount(
        node, offer_prices_get(price_table_get(self->prices, offer_number), node->which.id));
}

static bool narrow_one_by_one(uint64_t *bits, const search *self, const filter *node)
{
    size_t words = self->segment->words;

    FOR_EACH_BIT (offer_number, bits, words) {
        if (!takes_offer(self, node, offer_number))
            bitset_remove(bits, offer_number);
    }
    return has_any(bits, words);
}

static bool narrow_to_circle(uint64_t *bits, const search *self, const filter *node)
{
    placed_offers placed = placed_offers_of(self->segment, node->which, self->pool);
    size_t words = self->segment->words;

    FOR_EACH_BIT (offer_number, bits, words) {
        if (placed_offers_distance(&placed, offer_number, *node->circle) > node->circle->kilometres)
            bitset_remove(bits, offer_number);
    }
    return has_any(bits, words);
}

static bool narrow_without_store(uint64_t *bits, search *self, const filter *node)
{
    field_orders *at_store = self->orders;

    self->orders = at_store->shared;

    bool is_any_left = filter_narrow(bits, self, node);

    self->orders = at_store;
    return is_any_left;
}

bool filter_narrow(uint64_t *bits, search *self, const filter *node)
{
    /* A filter may have thousands of terms. */
    if (self->is_late ||
        (++self->filter_steps % STEPS_PER_LOOK_AT_CLOCK == 0 && search_is_late(self)))
        return false;
    if (node->ignores_location && self->orders->store != NULL)
        return narrow_without_store(bits, self, node);
    switch (node->kind) {
    case FILTER_AND:
        return narrow_by_all(bits, self, node);
    case FILTER_NOT:
        return drop_taken(bits, self, node);
    case FILTER_AMOUNTS:
        if (is_price_range(node))
            return keep_within(bits, self, self->prices->price, node->amounts[0]);
        return narrow_one_by_one(bits, self, node);
    case FILTER_NEAR:
        return narrow_to_circle(bits, self, node);
    case FILTER_SHARE:
        return narrow_one_by_one(bits, self, node);
    default:
        return narrow_by_set(bits, self, node);
    }
}

const uint64_t *filter_select(uint64_t *room, search *self, const filter *node,
                              const uint64_t *among)
{
    if (node->kind == FILTER_VALUES && self->orders->store == NULL)
        return segment_select(room, self->segment, node);
    bitset_copy(room, among, self->segment->words);
    return filter_narrow(room, self, node) ? room : NULL;
}
