/* Whether numbers that were read from a file are ones that an offer could have. Arithmetic on
 * prices and times relies on their ranges. */
#ifndef AISLE_MODEL_STORED_VALUES_H
#define AISLE_MODEL_STORED_VALUES_H

#include "model/quick_fields.h"

/* AMOUNT_NONE does too. */
static inline bool amount_fits(amount value)
{
    return (uint64_t)value + 1 <= AMOUNT_LIMIT;
}

/* Within some 17,000 years of 1970, as all are that can be written. */
static inline bool moment_fits(moment time)
{
    enum { MOST_BITS = 41 };

    return ((uint64_t)time + ((uint64_t)1 << MOST_BITS)) >> (MOST_BITS + 1) == 0;
}

static inline bool quick_column_fits(const int64_t *values, size_t count, quick_field which)
{
    bool fits = true;

    for (size_t i = 0; which <= QUICK_SALE_PRICE && i < count; i++)
        fits &= amount_fits(values[i]);
    for (size_t i = 0; (which == QUICK_SALE_STARTS || which == QUICK_SALE_ENDS) && i < count; i++)
        fits &= moment_fits(values[i]);
    for (size_t i = 0; which == QUICK_AVAILABILITY && i < count; i++)
        fits &= (uint64_t)values[i] <= AVAILABILITY_BACKORDER;
    return fits;
}

static inline bool quick_values_fit(quick_values values)
{
    bool fit = true;

    for (quick_field which = 0; which < QUICK_COUNT; which++)
        fit &= quick_column_fits(&values.of[which], 1, which);
    return fit;
}

#endif
