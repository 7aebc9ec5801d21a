/* Pricing thousands of channels is slow, so only those are priced that could hide an offer. */
#include "pricing/audit.h"
#include "pricing/book_parts.h"

enum { MOST_PRICED = 64 };

typedef struct dearest_offer {
    currency unit;
    amount price;
} dearest_offer;

typedef VECTOR(dearest_offer) dearest_list;

typedef struct hidden_offers {
    size_t without_rate;
    currency lacking;
    size_t too_large;
    const offer_columns *example_columns; /* of one that is too large */
    size_t example;
} hidden_offers;

static bool is_live(const offer_batch *batch, size_t at)
{
    return batch->live == NULL || bitset_has(batch->live, at);
}

static void find_dearest(dearest_list *out, const offer_batch *batch)
{
    const offer_columns *columns = batch->columns;

    for (size_t at = 0; at < columns->count; at++) {
        size_t slot = 0;

        if (columns->pages[at / PRICE_BLOCK_OFFERS].price[at % PRICE_BLOCK_OFFERS] == AMOUNT_NONE ||
            !is_live(batch, at))
            continue;
        while (slot < out->count && out->items[slot].unit != columns->currency[at])
            slot++;
        if (slot == out->count)
            VECTOR_PUSH(out, (dearest_offer){columns->currency[at], 0});
        out->items[slot].price =
            MAXIMUM(out->items[slot].price,
                    columns->pages[at / PRICE_BLOCK_OFFERS].price[at % PRICE_BLOCK_OFFERS]);
    }
}

static void raise_terms(price_terms *terms, const rule_vector *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        if (rules->items[i]->type == TYPE_MARKUP)
            terms->markup = MAXIMUM(terms->markup, rules->items[i]->factor);
        else if (rules->items[i]->type == TYPE_TAX)
            terms->tax = MAXIMUM(terms->tax, rules->items[i]->factor);
    }
}

/* Tries the dearest offer in each currency under the channel's highest markup and tax. */
static bool may_hide(const rule_book *book, const channel *sold_on, price_terms terms,
                     const dearest_list *dearest)
{
    for (const channel *named = sold_on; named != NULL; named = named->parent)
        raise_terms(&terms, &book_channel_of(named)->rules);
    for (size_t i = 0; i < dearest->count; i++) {
        conversion exchange = book_conversion(book, dearest->items[i].unit, sold_on);
        offer_prices prices;

        if (price_compute(&prices, sold_on, &exchange, &terms, dearest->items[i].price,
                          AMOUNT_NONE) != PRICE_FOUND)
            return true;
    }
    return false;
}

/* Returns how many there are, of which `targets` takes MOST_PRICED. Those that extend none come
 * first, since the others inherit their faults. */
static size_t find_suspects(price_target *targets, const price_audit *audit, const channel *only)
{
    price_terms general = PRICE_TERMS_NONE;
    dearest_list dearest = {0};
    size_t count = 0;

    for (size_t i = 0; i < audit->batches.count; i++)
        find_dearest(&dearest, &audit->batches.items[i]);
    raise_terms(&general, &audit->book->general_rules);
    for (int extends = 0; extends < 2; extends++) {
        for (size_t i = 0; i < rule_book_channel_count(audit->book); i++) {
            const channel *sold_on = rule_book_channel(audit->book, i);

            if ((only != NULL && sold_on != only) || (sold_on->parent != NULL) != extends ||
                !may_hide(audit->book, sold_on, general, &dearest))
                continue;
            if (count < MOST_PRICED)
                targets[count] =
                    (price_target){audit->book, sold_on, audit_instant(audit, sold_on)};
            count++;
        }
    }
    free(dearest.items);
    return count;
}

static status count_hidden(void *context, size_t worker, const offer_batch *batch, size_t target,
                           const batch_prices *const *prices, error *err)
{
    hidden_offers *hidden = (hidden_offers *)context + target;
    size_t words = bitset_words(batch->columns->count);

    (void)worker;
    (void)err;
    FOR_EACH_BIT (at, prices[0]->without_rate, prices[0]->without_rate != NULL ? words : 0) {
        if (is_live(batch, at) && hidden->without_rate++ == 0)
            hidden->lacking = batch->columns->currency[at];
    }
    FOR_EACH_BIT (at, prices[0]->too_large, prices[0]->too_large != NULL ? words : 0) {
        if (is_live(batch, at) && hidden->too_large++ == 0) {
            hidden->example_columns = batch->columns;
            hidden->example = at;
        }
    }
    return STATUS_OK;
}

static void tell(const price_audit *audit, const channel *sold_on, const hidden_offers *hidden)
{
    const offer_columns *columns = hidden->example_columns;

    if (hidden->without_rate > 0)
        audit_warn(audit, string_format("channel %s: %zu hidden for want of a rate, such as from "
                                        "%s to %s; add it under pricing.rates",
                                        sold_on->name.data, hidden->without_rate,
                                        currency_name(hidden->lacking).letters,
                                        currency_name(sold_on->currency).letters));
    if (hidden->too_large > 0)
        audit_warn(audit,
                   string_format(
                       "channel %s: %zu hidden for a price that is too large (10^14 or more), such "
                       "as %.*s/%.*s; correct the offer, the rate or the rule",
                       sold_on->name.data, hidden->too_large,
                       SLICE_ARGUMENTS(columns->source_of(columns, hidden->example)),
                       SLICE_ARGUMENTS(slice_excerpt(columns->id_of(columns, hidden->example)))));
}

status audit_channels(const price_audit *audit, const channel *only, error *err)
{
    price_target targets[MOST_PRICED];
    hidden_offers hidden[MOST_PRICED] = {0};
    size_t suspects = find_suspects(targets, audit, only);
    const price_run run = {audit->batches, targets, MINIMUM(suspects, MOST_PRICED), 1, 1,
                           count_hidden,   hidden};
    status result = suspects > 0 ? price_run_all(&run, err) : STATUS_OK;
    size_t findings = 0;
    size_t told = 0;

    for (; result == STATUS_OK && told < run.target_count && findings < AUDIT_MOST_FINDINGS;
         told++) {
        tell(audit, targets[told].channel, &hidden[told]);
        findings += hidden[told].without_rate + hidden[told].too_large > 0;
    }
    if (result == STATUS_OK && told < suspects)
        audit_warn(audit,
                   string_format("further channels that may hide offers for want of a rate or as "
                                 "too large: %zu; `aisle prices --summary` checks them",
                                 suspects - told));
    return result;
}
