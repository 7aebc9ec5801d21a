#include "model/popularity.h"

#include <inttypes.h>
#include <math.h>

enum { LONGEST_NUMBER = 64 };

/* Packed: the digits, then the count of decimals, then the sign. */
enum { DECIMALS_SHIFT = 1, MOST_DECIMALS = 31, DIGITS_SHIFT = 6, PACKED_NONE = -1 };
#define DIGITS_LIMIT INT64_C(100000000000000000)

double popularity_number(slice own)
{
    char text[LONGEST_NUMBER];
    size_t length = MINIMUM(own.length, sizeof text - 1);

    if (length == 0)
        return 0;
    memcpy(text, own.data, length);
    text[length] = '\0';
    return strtod(text, NULL);
}

/* False if `own` stands as it is. */
static bool add_score(int64_t *sum, slice own, amount score)
{
    double units = score != 0 ? round(popularity_number(own) * AMOUNT_UNIT) : 0;

    if (score == 0 || fabs(units) >= (double)AMOUNT_LIMIT)
        return false;
    *sum = (int64_t)units + score;
    return true;
}

double popularity_sum(slice own, amount score)
{
    int64_t sum;

    return add_score(&sum, own, score) ? (double)sum / AMOUNT_UNIT : popularity_number(own);
}

void popularity_write_sum(buffer *out, slice own, amount score)
{
    int64_t sum;

    if (!add_score(&sum, own, score)) {
        buffer_append(out, own);
        return;
    }
    if (sum < 0)
        buffer_append_byte(out, '-');
    amount_write(out, sum < 0 ? -sum : sum, 0);
}

bool popularity_pack(int64_t *out, slice own)
{
    bool is_negative = slice_starts_with(own, SLICE("-"));
    int64_t digits = 0;
    int64_t decimals = 0;

    for (size_t i = is_negative; i < own.length && digits < DIGITS_LIMIT; i++) {
        if (own.data[i] == '.')
            decimals = (int64_t)(own.length - i - 1);
        else
            digits = digits * 10 + (own.data[i] - '0');
    }
    if (digits >= DIGITS_LIMIT || decimals > MOST_DECIMALS)
        return false;
    *out = own.length > 0 ? digits << DIGITS_SHIFT | decimals << DECIMALS_SHIFT | is_negative
                          : PACKED_NONE;
    return true;
}

void popularity_unpack(buffer *out, int64_t packed)
{
    if (packed < 0)
        return;

    size_t decimals = packed >> DECIMALS_SHIFT & MOST_DECIMALS;

    buffer_printf(out, "%s%0*" PRId64, (packed & 1) != 0 ? "-" : "", (int)decimals + 1,
                  packed >> DIGITS_SHIFT);
    if (decimals == 0)
        return;

    char *point = buffer_reserve(out, 1) - decimals;

    memmove(point + 1, point, decimals);
    *point = '.';
    out->length++;
}
