/* Prices as people write them: `19.99 USD`, `1.299,00 €`, `Rp 1.250.000`, `49,-`. */
#ifndef AISLE_FEED_PRICE_H
#define AISLE_FEED_PRICE_H

#include "feed/notation.h"
#include "model/money.h"

/* A sign that several currencies share, such as `$`. */
typedef struct currency_sign currency_sign;

typedef struct currency_mention {
    currency unit;             /* CURRENCY_NONE unless the text leaves no doubt */
    const currency_sign *sign; /* or NULL */
} currency_mention;

typedef struct written_price {
    amount value;
    currency_mention mention;
    notation_clue clue;
    notation as_thousands; /* for an ambiguous price, the notation that makes it whole */
} written_price;

/* False for anything but an amount of zero or more, with or without a currency. */
bool price_read(written_price *out, slice text, notation assumed);

typedef struct price_parts {
    slice before;
    slice number;
    slice after;
} price_parts;

/* False if it has no digit. */
bool price_split(price_parts *out, slice text);

/* A code or a sign. Adds to what *mention holds, and is false if the two disagree. */
bool currency_mention_read(currency_mention *mention, slice text);

bool currency_sign_fits(const currency_sign *sign, currency unit);

/* Whether shops price things in whole units of it, so that `15.000` means thousands. */
bool currency_is_priced_whole(currency unit);

#endif
