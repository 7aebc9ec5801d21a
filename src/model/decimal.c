#include "model/decimal.h"

#include <gmp.h>

enum { TEN = 10, HALF_BITS = 64 };

bool decimal_parse(decimal *out, slice number)
{
    bool is_negative = slice_starts_with(number, SLICE("-"));
    slice fraction = slice_after(number, is_negative);
    slice whole = {0};
    uint64_t after_point = 0;
    decimal before_point = 0;

    slice_split(&whole, &fraction, '.');
    while (slice_starts_with(whole, SLICE("0")))
        whole = slice_after(whole, 1);
    while (fraction.length > DECIMAL_PLACES && fraction.data[fraction.length - 1] == '0')
        fraction.length--;
    if (whole.length > DECIMAL_WHOLE_DIGITS || fraction.length > DECIMAL_PLACES)
        return false;
    for (size_t i = 0; i < whole.length; i++)
        before_point = before_point * TEN + (whole.data[i] - '0');
    for (size_t i = 0; i < DECIMAL_PLACES; i++)
        after_point =
            after_point * TEN + (uint64_t)(i < fraction.length ? fraction.data[i] - '0' : 0);
    *out = before_point * DECIMAL_ONE + after_point;
    *out = is_negative ? -*out : *out;
    return true;
}

/* The caller clears `out`. */
static void widen(mpz_t out, decimal_sum value)
{
    unsigned __int128 bits = (unsigned __int128)value.low;

    mpz_init_set_si(out, value.carries - (value.low < 0));
    mpz_mul_2exp(out, out, HALF_BITS);
    mpz_add_ui(out, out, (uint64_t)(bits >> HALF_BITS));
    mpz_mul_2exp(out, out, HALF_BITS);
    mpz_add_ui(out, out, (uint64_t)bits);
}

/* `units` are of 10^-places, and zeros past the first `kept` decimals are left out. */
static void write_units(buffer *out, mpz_t units, size_t places, size_t kept)
{
    if (mpz_sgn(units) < 0)
        buffer_append_byte(out, '-');
    mpz_abs(units, units);

    char *digits = buffer_reserve(out, mpz_sizeinbase(units, TEN) + places + sizeof "0.");
    size_t length = strlen(mpz_get_str(digits, TEN, units));
    size_t zeros = length <= places ? places + 1 - length : 0;
    char *point = digits + zeros + length - places;

    memmove(digits + zeros, digits, length);
    memset(digits, '0', zeros);
    memmove(point + 1, point, places);
    *point = '.';
    while (places > kept && point[places] == '0')
        places--;
    out->length += (size_t)(point - digits) + (places > 0 ? 1 + places : 0);
}

void decimal_write(buffer *out, decimal_sum value, int places)
{
    mpz_t units;

    widen(units, value);
    write_units(out, units, DECIMAL_PLACES, (size_t)places);
    mpz_clear(units);
}

void decimal_write_quotient(buffer *out, decimal_sum value, uint64_t divisor, int places)
{
    mpz_t units;
    mpz_t scale;

    widen(units, value);
    mpz_init(scale);
    mpz_ui_pow_ui(scale, TEN, (unsigned long)places);
    mpz_mul(units, units, scale);

    /* Cut to whole halves, of which an odd one then rounds outwards. */
    mpz_mul_2exp(units, units, 1);
    mpz_tdiv_q_ui(units, units, divisor);
    mpz_tdiv_q_ui(units, units, (uint64_t)DECIMAL_ONE);
    if (mpz_sgn(units) < 0)
        mpz_fdiv_q_2exp(units, units, 1);
    else
        mpz_cdiv_q_2exp(units, units, 1);
    write_units(out, units, (size_t)places, (size_t)places);
    mpz_clear(scale);
    mpz_clear(units);
}
