#include "pricing/price_block.h"

static _Atomic uint64_t blocks_made;

static price_terms terms_at(const block_terms *terms, size_t at)
{
    bool has_fixed = bitset_has(terms->has_fixed, at);

    return (price_terms){
        .markup = terms->markup[at],
        .tax = terms->tax[at],
        .feed_tax = terms->feed_tax[at],
        .fixed = has_fixed ? terms->fixed[at] : AMOUNT_NONE,
        .is_discountable = has_fixed && terms->is_discountable[at],
        .kept = terms->kept[at],
        .kept_priority = terms->kept_priority[at],
        .off = terms->off[at],
        .off_priority = terms->off_priority[at],
    };
}

/* Prices the offers in the block's usual currency, and leaves the others unsettled. */
static void price_most(block_draft *draft, const channel_plan *plan, const block_terms *terms,
                       const amount *prices, const currency *units, size_t count)
{
#ifdef PROCESSOR_X86
    const channel *sold_on = &plan->channel->settings;
    currency usual = units[count / 2] != CURRENCY_NONE ? units[count / 2] : units[0];
    conversion exchange = book_conversion(plan->book, usual, sold_on);
    currency differing = 0;

    if (exchange.is_known && processor_best_level() >= PROCESSOR_AVX2) {
        block_terms_price_avx2(draft, terms, prices, count, sold_on, &exchange);
        for (size_t i = 0; i < count; i++)
            differing |= units[i] ^ usual;
        for (size_t i = 0; differing != 0 && i < count; i++)
            draft->unsettled[i / WORD_BITS] |= (uint64_t)(units[i] != usual) << i % WORD_BITS;
        return;
    }
#else
    (void)plan, (void)terms, (void)prices, (void)units;
#endif
    bitset_fill(draft->unsettled, count);
}

static void price_the_rest(price_block *head, block_draft *draft, const channel_plan *plan,
                           const offer_columns *columns, size_t first, const block_terms *terms,
                           const uint64_t *on_sale)
{
    const channel *sold_on = &plan->channel->settings;
    const price_page *page = &columns->pages[first / PRICE_BLOCK_OFFERS];
    conversion exchange = {0};
    currency converted = CURRENCY_NONE;

    for (size_t word = 0; word < PRICE_BLOCK_WORDS; word++)
        draft->unsettled[word] |= terms->has_fixed[word] | on_sale[word];
    FOR_EACH_BIT (at, draft->unsettled, PRICE_BLOCK_WORDS) {
        price_terms own = terms_at(terms, at);
        currency unit = columns->currency[first + at];
        offer_prices found;

        if (unit != converted && unit != CURRENCY_NONE)
            exchange = book_conversion(plan->book, converted = unit, sold_on);

        price_outcome outcome =
            price_compute(&found, sold_on, &exchange, &own, page->price[at],
                          bitset_has(on_sale, at) ? page->sale_price[at] : AMOUNT_NONE);

        price_range_add(&draft->bounds, found.price);
        draft->price[at] = found.price;
        draft->regular[at] = found.regular;
        if (outcome != PRICE_FOUND) {
            bitset_add(outcome == PRICE_WITHOUT_RATE ? head->without_rate : head->too_large, at);
            head->has_unsold = true;
        }
    }
}

price_block *price_block_new(const channel_plan *plan, const offer_columns *columns, size_t number,
                             const block_terms *terms, const uint64_t *on_sale,
                             price_memory *memory)
{
    size_t first = number * PRICE_BLOCK_OFFERS;
    size_t count = MINIMUM(columns->count - first, PRICE_BLOCK_OFFERS);
    const amount *given = columns->pages[number].price;
    price_block *block = NEW(price_block);
    block_draft draft = {price_memory_take(memory), price_memory_take(memory),
                         .bounds = PRICE_RANGE_EMPTY};

    price_most(&draft, plan, terms, given, columns->currency + first, count);
    price_the_rest(block, &draft, plan, columns, first, terms, on_sale);

    /* Without rules or without discounts, one or both columns need no copy. */
    bool has_regular = memcmp(draft.regular, given, count * sizeof(amount)) != 0;
    bool has_price = memcmp(draft.price, draft.regular, count * sizeof(amount)) != 0;

    block->holders = 1;
    block->serial = ++blocks_made;
    block->memory = memory;
    block->bounds = draft.bounds;
    block->regular = has_regular ? (block->owned[0] = draft.regular) : given;
    block->price = has_price ? (block->owned[1] = draft.price) : block->regular;
    price_memory_return(memory, has_regular ? NULL : draft.regular);
    price_memory_return(memory, has_price ? NULL : draft.price);
    memory->bytes += sizeof *block;
    return block;
}

void price_block_release(price_block *block)
{
    if (block == NULL || --block->holders > 0)
        return;
    for (size_t i = 0; i < COUNT_OF(block->owned); i++)
        price_memory_return(block->memory, block->owned[i]);
    block->memory->bytes -= sizeof *block;
    free(block);
}
