/* Exact amounts and ISO 4217 currencies. */
#ifndef AISLE_MODEL_MONEY_H
#define AISLE_MODEL_MONEY_H

#include "base/buffer.h"

/* Ten-thousandths of a currency's unit, from zero to below 10^14 units. */
typedef int64_t amount;

enum { AMOUNT_DECIMALS = 4, AMOUNT_UNIT = 10000 };

#define AMOUNT_NONE ((amount)-1)
#define AMOUNT_LIMIT ((amount)1000000000000000000)

/* Three capital letters, five bits each. */
typedef uint16_t currency;

enum {
    CURRENCY_NONE = 0,
    CURRENCY_XXX = 24 << 10 | 24 << 5 | 24, /* ISO's "no currency", that of a catalog of records */
};

typedef struct currency_code {
    char letters[4];
} currency_code;

/* An ISO 4217 code, current or withdrawn, in either case. CURRENCY_NONE for anything else. */
currency currency_parse(slice code);
currency_code currency_name(currency unit);

/* The ISO 4217 exponent. */
int currency_decimals(currency unit);

/* Digits with an optional point and at most four decimals that are not zero. */
bool amount_parse(amount *out, slice text);

/* Half up, to a whole number of 10^-decimals. */
amount amount_round(amount value, int decimals);

/* With `decimals` decimals, or more where the value has them: "19.90", "1980", "0.125". */
void amount_write(buffer *out, amount value, int decimals);

/* As a JSON string, or `null` for AMOUNT_NONE. */
void amount_write_json(buffer *out, amount value, int decimals);

#endif
