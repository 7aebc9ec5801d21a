/* Single values of the declared types, from how people and databases write them. Each reader
 * appends the value's one form, and appends nothing if it gives false. */
#ifndef AISLE_FEED_TYPED_VALUE_H
#define AISLE_FEED_TYPED_VALUE_H

#include "base/time_zone.h"
#include "feed/number.h"
#include "feed/price.h"

typedef struct written_money {
    decimal value;
    currency_mention mention;
    slice code;   /* instead of a mention, one that is not of ISO 4217, such as BTC */
    slice digits; /* the number alone */
} written_money;

/* As price_read, and also `-12.00 EUR`, `-$12`, `12.00-`, `(12.00)` and `0.5 BTC`. */
bool typed_money_read(written_money *out, slice text, notation assumed);

/* Whether it is like the code of a currency, of ISO 4217 or not. */
bool typed_money_is_code(slice text);

/* With at least `decimals` decimals. False beyond DECLARED_MOST_DIGITS. */
bool typed_decimal_write(buffer *out, const decimal *value, size_t decimals);

bool typed_time_read(buffer *out, notation_clue *clue, slice text, notation assumed,
                     const time_zone *zone);
bool typed_boolean_read(buffer *out, slice text);
bool typed_place_read(buffer *out, slice text);
bool typed_place_join(buffer *out, slice latitude, slice longitude);

#endif
