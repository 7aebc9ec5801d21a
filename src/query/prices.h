/* One channel's prices at one moment. Search learns what is sold, and for how much, only here. */
#ifndef AISLE_QUERY_PRICES_H
#define AISLE_QUERY_PRICES_H

#include "base/bitset.h"
#include "query/columns.h"

/* Both are AMOUNT_NONE for an offer that is listed without a price. */
typedef struct offer_prices {
    amount price;
    amount regular;
} offer_prices;

/* The prices of one batch of offers, in blocks that several tables may share. */
typedef struct price_table {
    const uint64_t *sold; /* a bit for each offer, or NULL if all are sold */
    const amount *price[PRICE_BLOCK_COUNT];
    const amount *regular[PRICE_BLOCK_COUNT];
    amount_range bounds[PRICE_BLOCK_COUNT]; /* each block's prices lie within them */
    uint64_t serials[PRICE_BLOCK_COUNT];    /* never zero, and equal only for the same block */
} price_table;

/* Belongs to one request. */
typedef struct price_list price_list;

struct price_list {
    currency currency;
    int decimals;

    /* The result is borrowed until the list is closed. */
    const price_table *(*price_columns)(price_list *self, const offer_columns *columns);

    /* Says that all these are about to be asked for, so that every core can work on them. */
    void (*prepare)(price_list *self, batch_list batches);

    /* None of the prices that it has given so far changes before this. */
    int64_t (*holds_until)(const price_list *self);
    void (*close)(price_list *self);
};

static inline bool price_table_sells(const price_table *table, size_t offer_number)
{
    return table->sold == NULL || bitset_has(table->sold, offer_number);
}

static inline amount price_table_price(const price_table *table, size_t offer_number)
{
    return table->price[offer_number / PRICE_BLOCK_OFFERS][offer_number % PRICE_BLOCK_OFFERS];
}

static inline offer_prices price_table_get(const price_table *table, size_t offer_number)
{
    size_t block = offer_number / PRICE_BLOCK_OFFERS;
    size_t at = offer_number % PRICE_BLOCK_OFFERS;

    return (offer_prices){table->price[block][at], table->regular[block][at]};
}

/* The value of a field of FIELD_TYPE_PRICE. A discount is in percent, down to two decimals. */
static inline amount offer_prices_get(offer_prices prices, field_id id)
{
    enum { HUNDREDTHS_OF_PERCENT = 10000 };

    if (id == FIELD_PRICE || prices.price == AMOUNT_NONE)
        return prices.price;
    if (id == FIELD_REGULAR_PRICE)
        return prices.regular;
    if (prices.price >= prices.regular)
        return 0;

    __int128 saved = (__int128)(prices.regular - prices.price) * HUNDREDTHS_OF_PERCENT;

    return (amount)(saved / prices.regular) * (AMOUNT_UNIT / 100);
}

/* Starts as PRICE_RANGE_EMPTY. Both ends are AMOUNT_NONE until a price is added. */
#define PRICE_RANGE_EMPTY ((amount_range){AMOUNT_NONE, AMOUNT_NONE})

static inline void price_range_add(amount_range *range, amount price)
{
    /* Without a sign, AMOUNT_NONE is the largest of all. */
    range->least = (uint64_t)price < (uint64_t)range->least ? price : range->least;
    range->most = MAXIMUM(range->most, price);
}

#endif
