#include "pricing/arithmetic.h"

#include "text/value_key.h"

#include <gmp.h>
#include <inttypes.h>
#include <math.h>

typedef unsigned __int128 wide;

enum { FACTOR_COUNT = 5 };

static uint64_t power_of_ten(int exponent)
{
    uint64_t power = 1;

    while (exponent-- > 0)
        power *= 10;
    return power;
}

bool rate_parse(rate *out, slice text)
{
    const char *point = text.length > 0 ? memchr(text.data, '.', text.length) : NULL;

    *out = (rate){0};
    if (!value_is_number(text) || text.data[0] == '-')
        return false;
    while (point != NULL && text.data[text.length - 1] == '0')
        text.length--;
    for (const char *byte = text.data; byte < text.data + text.length; byte++) {
        if (byte == point)
            continue;
        out->digits = out->digits * 10 + (*byte - '0');
        out->decimals += point != NULL && byte > point;
        if ((uint64_t)out->digits >= power_of_ten(RATE_MOST_DIGITS))
            return false;
    }
    return out->digits > 0 && out->decimals <= RATE_MOST_DECIMALS;
}

void rate_write(buffer *out, rate value)
{
    int64_t unit = (int64_t)power_of_ten(value.decimals);

    buffer_append_integer(out, value.digits / unit);
    if (value.decimals > 0)
        buffer_printf(out, ".%0*" PRId64, value.decimals, value.digits % unit);
}

conversion conversion_between(rate from, rate to, int decimals)
{
    /* Every operand is exact as a double, so each of the four operations rounds once. */
    double scale = (double)power_of_ten(from.decimals) / (double)power_of_ten(to.decimals);
    double estimate = (double)to.digits / (double)from.digits * scale /
                      ((double)minor_unit(decimals) * FACTOR_ONE);

    return (conversion){true, from, to, decimals, estimate};
}

static bool multiply_all(wide *out, const uint64_t *factors)
{
    *out = 1;
    for (size_t i = 0; i < FACTOR_COUNT; i++) {
        if (__builtin_mul_overflow(*out, factors[i], out))
            return false;
    }
    return true;
}

/* floor(2 * above / below), or INT64_MAX if that is more. */
static int64_t twice_the_quotient(const uint64_t *above, const uint64_t *below)
{
    wide numerator;
    wide denominator;
    mpz_t top;
    mpz_t bottom;

    if (multiply_all(&numerator, above) && multiply_all(&denominator, below) &&
        !__builtin_mul_overflow(numerator, 2, &numerator)) {
        wide quotient = numerator / denominator;

        return quotient < INT64_MAX ? (int64_t)quotient : INT64_MAX;
    }
    mpz_init_set_ui(top, 2);
    mpz_init_set_ui(bottom, 1);
    for (size_t i = 0; i < FACTOR_COUNT; i++) {
        mpz_mul_ui(top, top, above[i]);
        mpz_mul_ui(bottom, bottom, below[i]);
    }
    mpz_fdiv_q(top, top, bottom);

    int64_t twice = mpz_fits_slong_p(top) ? mpz_get_si(top) : INT64_MAX;

    mpz_clears(top, bottom, NULL);
    return twice;
}

bool price_convert(int64_t *out, const conversion *exchange, const price_terms *terms, amount value)
{
    double estimate =
        (double)value * exchange->estimate * terms->markup * terms->tax / terms->feed_tax;

    if (estimate < 0x1p40) {
        *out = (int64_t)(estimate + 0.5);
        if (fabs(estimate - (double)*out) < 0.5 - estimate * DOUBT_SHARE - DOUBT_SHARE)
            return true;
    }

    const uint64_t above[FACTOR_COUNT] = {
        (uint64_t)value,
        (uint64_t)exchange->to.digits,
        power_of_ten(exchange->from.decimals),
        (uint64_t)terms->markup,
        (uint64_t)terms->tax,
    };
    const uint64_t below[FACTOR_COUNT] = {
        (uint64_t)minor_unit(exchange->decimals),
        (uint64_t)exchange->from.digits,
        power_of_ten(exchange->to.decimals),
        FACTOR_ONE,
        (uint64_t)terms->feed_tax,
    };
    int64_t twice = twice_the_quotient(above, below);

    *out = twice / 2 + twice % 2;
    return *out < AMOUNT_LIMIT / minor_unit(exchange->decimals);
}

static int64_t price_with_ending(const channel *sold_on, int64_t minor)
{
    int64_t step = sold_on->ending_step;

    if (minor == 0 || step == 1)
        return minor;
    return minor + (sold_on->ending_remainder + step - minor % step) % step;
}

int64_t price_keep(int64_t minor, int32_t kept)
{
    return minor / FACTOR_ONE * kept + minor % FACTOR_ONE * kept / FACTOR_ONE;
}

typedef struct best_discount {
    int64_t regular;
    int64_t least;
    int64_t price;
    int32_t priority;
} best_discount;

static void consider(best_discount *best, int64_t reduced, int32_t priority)
{
    int64_t price = MAXIMUM(reduced, best->least);

    if (price < best->regular &&
        (priority > best->priority || (priority == best->priority && price < best->price))) {
        best->price = price;
        best->priority = priority;
    }
}

price_outcome price_compute(offer_prices *out, const channel *sold_on, const conversion *exchange,
                            const price_terms *terms, amount price, amount sale_price)
{
    amount unit = minor_unit(sold_on->decimals);
    bool is_fixed = terms->fixed != AMOUNT_NONE;
    int64_t regular = is_fixed ? terms->fixed / unit : 0;
    int64_t sale;

    *out = (offer_prices){terms->fixed, terms->fixed};
    if (is_fixed ? !terms->is_discountable : price == AMOUNT_NONE)
        return PRICE_FOUND;
    if (!is_fixed && !exchange->is_known)
        return PRICE_WITHOUT_RATE;
    if (!is_fixed &&
        (!price_convert(&regular, exchange, terms, price) ||
         (wide)(regular = price_with_ending(sold_on, regular)) * (wide)unit >= AMOUNT_LIMIT))
        return PRICE_TOO_LARGE;

    best_discount best = {regular, sold_on->least_price, regular, PRIORITY_NONE};

    consider(&best, price_keep(regular, terms->kept), terms->kept_priority);
    consider(&best, regular - terms->off, terms->off_priority);
    if (!is_fixed && sale_price > 0 && price_convert(&sale, exchange, terms, sale_price))
        consider(&best, price_with_ending(sold_on, sale), 0);
    *out = (offer_prices){best.price * unit, regular * unit};
    return PRICE_FOUND;
}
