/* Steps 3 and 4 of pricing, for one offer whose rules are settled. Results are exact. */
#ifndef AISLE_PRICING_ARITHMETIC_H
#define AISLE_PRICING_ARITHMETIC_H

#include "pricing/rule_book.h"
#include "query/prices.h"

/* Factors are in millionths, which is a percentage with four decimals. */
enum { FACTOR_ONE = 1000000, RATE_MOST_DIGITS = 12, RATE_MOST_DECIMALS = 18 };

#define PRIORITY_NONE INT32_MIN

/* A rounded product is off by under ten units of 2^-53, so one that is further than this share of
 * itself from a half is rounded as the exact one would be. */
#define DOUBT_SHARE 0x1p-48

/* digits / 10^decimals */
typedef struct rate {
    int64_t digits;
    int decimals;
} rate;

/* Above zero, and within the limits above. */
bool rate_parse(rate *out, slice text);
void rate_write(buffer *out, rate value);

/* From an offer's currency to a channel's. */
typedef struct conversion {
    bool is_known;
    rate from;
    rate to;
    int decimals;
    double estimate; /* of the minor units for an amount of one, divided by FACTOR_ONE */
} conversion;

conversion conversion_between(rate from, rate to, int decimals);

/* What the winning rules say. */
typedef struct price_terms {
    int32_t markup;
    int32_t tax;
    int32_t feed_tax;
    amount fixed; /* or AMOUNT_NONE */
    bool is_discountable;
    int32_t kept; /* by the best percent off */
    int32_t kept_priority;
    int64_t off; /* the best amount off, in minor units */
    int32_t off_priority;
} price_terms;

#define PRICE_TERMS_NONE                                                                           \
    ((price_terms){FACTOR_ONE, FACTOR_ONE, FACTOR_ONE, AMOUNT_NONE, false, FACTOR_ONE,             \
                   PRIORITY_NONE, 0, PRIORITY_NONE})

typedef enum price_outcome { PRICE_FOUND, PRICE_WITHOUT_RATE, PRICE_TOO_LARGE } price_outcome;

/* `sale_price` is AMOUNT_NONE unless the sale is on. */
price_outcome price_compute(offer_prices *out, const channel *sold_on, const conversion *exchange,
                            const price_terms *terms, amount price, amount sale_price);

/* The parts of that, in minor units. The first is false if the result is too large. */
bool price_convert(int64_t *out, const conversion *exchange, const price_terms *terms,
                   amount value);
int64_t price_keep(int64_t minor, int32_t kept);

/* The amount of one minor unit. */
static inline amount minor_unit(int decimals)
{
    static const amount units[] = {10000, 1000, 100, 10, 1};

    return units[decimals];
}

#endif
