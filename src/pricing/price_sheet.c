#include "pricing/price_sheet.h"

#include "base/prefetch.h"

enum { SOLD, WITHOUT_RATE, TOO_LARGE };

_Static_assert(COLUMNS_MAX_OFFERS <= PRICE_BLOCK_OFFERS * WORD_BITS, "a bitset fits in a column");

/* A step that takes some of the batch's offers. */
typedef struct layer {
    const plan_step *step;
    matched_offers offers;
    uint32_t next; /* the first stretch that is not in an earlier block */
} layer;

typedef struct sheet_maker {
    price_sheet *sheet;
    const sheet_order *order;
    const channel *sold_on;
    VECTOR(layer) layers;
    arena passing;
    block_terms *terms;
} sheet_maker;

static uint64_t *own_bitset(sheet_maker *self, size_t which)
{
    size_t count = self->order->columns->count;
    uint64_t **bits = &self->sheet->bitsets[which];

    if (*bits == NULL) {
        *bits = (uint64_t *)price_memory_take(self->order->memory);
        bitset_clear(*bits, bitset_words(count));
        if (which == SOLD)
            bitset_fill(*bits, count);
    }
    return *bits;
}

static void mark_stretches(uint64_t *bits, const matched_offers *offers, bool is_set)
{
    for (size_t i = 0; i < offers->count; i++) {
        for (size_t at = offers->stretches[i].first, end = at + offers->stretches[i].count;
             at < end;) {
            size_t length = MINIMUM(end - at, WORD_BITS - at % WORD_BITS);
            uint64_t mask = UINT64_MAX >> (WORD_BITS - length) << at % WORD_BITS;

            bits[at / WORD_BITS] =
                is_set ? bits[at / WORD_BITS] | mask : bits[at / WORD_BITS] & ~mask;
            at += length;
        }
    }
}

static void settle_eligibility(sheet_maker *self)
{
    if (self->order->plan->needs_allowing)
        bitset_clear(own_bitset(self, SOLD), bitset_words(self->order->columns->count));
    for (size_t i = self->layers.count;
         i-- > 0;) { /* backwards, so that a deny has the last word */
        const layer *laid = &self->layers.items[i];

        if (laid->step->stage <= TYPE_ALLOW)
            mark_stretches(own_bitset(self, SOLD), &laid->offers, laid->step->stage == TYPE_ALLOW);
    }
}

static uint64_t mix(uint64_t signature, uint64_t hash)
{
    signature = (signature ^ hash) * 0x9E3779B97F4A7C15;
    return signature ^ signature >> 32;
}

static bool find_fixed(fixed_price *out, sheet_maker *self, const layer *laid, size_t at)
{
    const channel_plan *plan = self->order->plan;

    *out = fixed_list_get(plan->book->fixed, laid->step->fixed->first + laid->offers.rows[at]);
    return period_includes(&self->sheet->holds, out->starts, out->ends, self->sold_on->zone,
                           plan->at);
}

static void sign_layer(sheet_maker *self, const layer *laid)
{
    uint64_t *signatures = self->sheet->signatures;
    fixed_price row;

    if (laid->step->fixed == NULL) {
        FOR_EACH_BIT (block, &laid->offers.blocks, 1)
            signatures[block] = mix(signatures[block], laid->step->hash);
        return;
    }
    for (size_t i = 0; i < laid->offers.count; i++) {
        uint64_t offer_number = laid->offers.stretches[i].first;
        uint64_t *signature = &signatures[offer_number / PRICE_BLOCK_OFFERS];

        if (find_fixed(&row, self, laid, i))
            *signature = mix(*signature, hash_pair(offer_number << 1 | row.is_discountable,
                                                   (uint64_t)row.amount));
    }
}

static void find_sales(uint64_t *on_sale, sheet_maker *self, size_t block)
{
    const offer_columns *columns = self->order->columns;
    const price_page *page = &columns->pages[block];
    size_t count = MINIMUM(columns->count - block * PRICE_BLOCK_OFFERS, PRICE_BLOCK_OFFERS);
    moment starts = MOMENT_NONE;
    moment ends = MOMENT_NONE;
    bool is_on = true;

    for (size_t at = 0; page->sale_price != NULL && at < count; at++) {
        moment own_start = page->sale_starts != NULL ? page->sale_starts[at] : MOMENT_NONE;
        moment own_end = page->sale_ends != NULL ? page->sale_ends[at] : MOMENT_NONE;

        if (page->sale_price[at] <= 0)
            continue;
        if (own_start != starts || own_end != ends) {
            starts = own_start;
            ends = own_end;
            is_on = period_includes(&self->sheet->holds, starts, ends, self->sold_on->zone,
                                    self->order->plan->at);
        }
        if (is_on)
            bitset_add(on_sale, at);
    }
}

/* Most stretches are short, and writing some values twice saves them a loop. */
static inline void fill(int32_t *values, size_t count, int32_t value)
{
    const int32_t several[] = {value, value, value, value};

    if (count < COUNT_OF(several)) {
        values[0] = values[count / 2] = values[count - 1] = value;
        return;
    }
    for (size_t i = 0; i + COUNT_OF(several) < count; i += COUNT_OF(several))
        memcpy(values + i, several, sizeof several);
    memcpy(values + count - COUNT_OF(several), several, sizeof several);
}

static void lay_fixed(block_terms *terms, size_t first, size_t count, amount value,
                      bool is_discountable)
{
    for (size_t at = first; at < first + count; at++) {
        bitset_add(terms->has_fixed, at);
        terms->fixed[at] = value;
        terms->is_discountable[at] = is_discountable;
    }
}

static void lay_stretch(sheet_maker *self, const layer *laid, size_t number)
{
    const price_rule *rule = laid->step->rule;
    block_terms *terms = self->terms;
    size_t first = laid->offers.stretches[number].first % PRICE_BLOCK_OFFERS;
    size_t count = laid->offers.stretches[number].count;
    fixed_price row;

    if (laid->step->fixed != NULL) {
        if (find_fixed(&row, self, laid, number))
            lay_fixed(terms, first, count, row.amount, row.is_discountable);
    } else if (rule->type == TYPE_PRICE) {
        lay_fixed(terms, first, count, rule->amount, rule->is_discountable);
    } else if (rule->type == TYPE_MARKUP) {
        fill(terms->markup + first, count, rule->factor);
    } else if (rule->type == TYPE_TAX) {
        fill((laid->step->stage == STAGE_FEED_TAX ? terms->feed_tax : terms->tax) + first, count,
             rule->factor);
    } else if (rule->amount == AMOUNT_NONE) {
        fill(terms->kept + first, count, rule->factor);
        fill(terms->kept_priority + first, count, rule->priority);
    } else {
        int64_t off = rule->amount / minor_unit(self->sold_on->decimals);

        fill(terms->off_priority + first, count, rule->priority);
        for (size_t at = first; at < first + count; at++)
            terms->off[at] = off;
    }
}

/* Past the stretches of the blocks that were taken from a donor. */
static void skip_to(layer *laid, size_t block)
{
    const stretch *stretches = laid->offers.stretches;
    size_t first = block * PRICE_BLOCK_OFFERS;

    for (uint32_t end = laid->offers.count; stretches[laid->next].first < first;) {
        uint32_t middle = laid->next + (end - laid->next) / 2;

        if (stretches[middle].first < first)
            laid->next = middle + 1;
        else
            end = middle;
    }
}

static void lay_terms(sheet_maker *self, size_t block)
{
    block_terms *terms = self->terms;

    fill(terms->markup, PRICE_BLOCK_OFFERS, FACTOR_ONE);
    fill(terms->tax, PRICE_BLOCK_OFFERS, FACTOR_ONE);
    fill(terms->feed_tax, PRICE_BLOCK_OFFERS, FACTOR_ONE);
    fill(terms->kept, PRICE_BLOCK_OFFERS, FACTOR_ONE);
    fill(terms->kept_priority, PRICE_BLOCK_OFFERS, PRIORITY_NONE);
    fill(terms->off_priority, PRICE_BLOCK_OFFERS, PRIORITY_NONE);
    memset(terms->off, 0, sizeof terms->off);
    bitset_clear(terms->has_fixed, PRICE_BLOCK_WORDS);
    for (size_t i = 0; i < self->layers.count; i++) {
        layer *laid = &self->layers.items[i];

        if (!bitset_has(&laid->offers.blocks, block) || laid->step->stage <= TYPE_ALLOW)
            continue;
        for (skip_to(laid, block);
             laid->next < laid->offers.count &&
             laid->offers.stretches[laid->next].first / PRICE_BLOCK_OFFERS == block;
             laid->next++)
            lay_stretch(self, laid, laid->next);
    }
}

static price_block *find_or_make_block(sheet_maker *self, size_t number)
{
    const sheet_order *order = self->order;
    uint64_t on_sale[PRICE_BLOCK_WORDS] = {0};
    uint64_t *signature = &self->sheet->signatures[number];

    find_sales(on_sale, self, number);
    *signature = mix(*signature, order->columns->pages[number].revision);
    if (order->columns->pages[number].sale_price != NULL)
        *signature = mix(*signature, hash_numbers(on_sale, PRICE_BLOCK_WORDS));
    for (size_t i = 0; i < COUNT_OF(order->donors); i++) {
        if (order->donors[i] != NULL && order->donors[i]->signatures[number] == *signature) {
            order->donors[i]->blocks[number]->holders++;
            return order->donors[i]->blocks[number];
        }
    }
    lay_terms(self, number);
    return price_block_new(order->plan, order->columns, number, self->terms, on_sale,
                           order->memory);
}

static void add_block(sheet_maker *self, size_t number)
{
    price_sheet *sheet = self->sheet;
    price_block *block = find_or_make_block(self, number);

    sheet->blocks[number] = block;
    sheet->prices.table.price[number] = block->price;
    sheet->prices.table.regular[number] = block->regular;
    sheet->prices.table.bounds[number] = block->bounds;
    sheet->prices.table.serials[number] = block->serial;
    for (size_t i = 0; block->has_unsold && i < PRICE_BLOCK_WORDS; i++) {
        size_t word = number * PRICE_BLOCK_WORDS + i;

        if ((block->without_rate[i] | block->too_large[i]) == 0)
            continue;

        /* An offer that a rule hides is not also missed for these reasons. */
        uint64_t *sold = own_bitset(self, SOLD);

        if ((sold[word] & block->without_rate[i]) != 0)
            own_bitset(self, WITHOUT_RATE)[word] = sold[word] & block->without_rate[i];
        if ((sold[word] & block->too_large[i]) != 0)
            own_bitset(self, TOO_LARGE)[word] = sold[word] & block->too_large[i];
        sold[word] &= ~(block->without_rate[i] | block->too_large[i]);
    }
}

void price_sheet_make(price_sheet *out, const sheet_order *order)
{
    const channel_plan *plan = order->plan;
    block_terms terms; /* set anew for each block */
    sheet_maker self = {out, order, &plan->channel->settings, .terms = &terms};

    *out = (price_sheet){.holds = plan->holds, .memory = order->memory};
    for (size_t block = 0; block < PRICE_BLOCK_COUNT; block++)
        out->signatures[block] = plan->channel->settings_hash;
    for (size_t i = 0; i < plan->steps.count; i++)
        match_memo_prefetch(order->matches, &plan->steps.items[i]);
    for (size_t i = 0; i < plan->steps.count; i++) {
        const plan_step *step = &plan->steps.items[i];
        layer laid = {
            step, match_memo_get(order->matches, order->columns, plan->book, step, &self.passing),
            0};

        if (laid.offers.count == 0)
            continue;
        prefetch(laid.offers.stretches);
        VECTOR_PUSH(&self.layers, laid);
        if (step->stage > TYPE_ALLOW)
            sign_layer(&self, &laid);
    }
    settle_eligibility(&self);
    for (size_t block = 0; block * PRICE_BLOCK_OFFERS < order->columns->count; block++)
        add_block(&self, block);
    out->prices.table.sold = out->bitsets[SOLD];
    out->prices.without_rate = out->bitsets[WITHOUT_RATE];
    out->prices.too_large = out->bitsets[TOO_LARGE];
    out->prices.holds_until = out->holds.end;
    free(self.layers.items);
    arena_free(&self.passing);
}

void price_sheet_free(price_sheet *sheet)
{
    for (size_t i = 0; i < PRICE_BLOCK_COUNT; i++)
        price_block_release(sheet->blocks[i]);
    for (size_t i = 0; i < COUNT_OF(sheet->bitsets); i++)
        price_memory_return(sheet->memory, (amount *)sheet->bitsets[i]);
}
