/* Exact numbers of either sign, and sums of any number of them. */
#ifndef AISLE_MODEL_DECIMAL_H
#define AISLE_MODEL_DECIMAL_H

#include "base/buffer.h"

/* In units of 10^-DECIMAL_PLACES. */
typedef __int128 decimal;

enum { DECIMAL_PLACES = 18, DECIMAL_WHOLE_DIGITS = 20 };

#define DECIMAL_ONE ((decimal)1000000000000000000)

/* Below every number, so that it and a few after it may serve as marks. */
#define DECIMAL_LOWEST ((decimal)((unsigned __int128)1 << 127))

/* `number` is digits, with an optional minus sign and point. False if it has too many on either
 * side of the point. */
bool decimal_parse(decimal *out, slice number);

/* Starts as {0}. It is `low` plus `carries` times 2^128. */
typedef struct decimal_sum {
    decimal low;
    int64_t carries;
} decimal_sum;

static inline void decimal_sum_add(decimal_sum *sum, decimal value)
{
    if (__builtin_expect(__builtin_add_overflow(sum->low, value, &sum->low), 0))
        sum->carries += value < 0 ? -1 : 1;
}

/* With `places` decimals, or more where the value has them. */
void decimal_write(buffer *out, decimal_sum value, int places);

/* With exactly `places` decimals. A half is rounded away from zero. `divisor` is not zero. */
void decimal_write_quotient(buffer *out, decimal_sum value, uint64_t divisor, int places);

#endif
