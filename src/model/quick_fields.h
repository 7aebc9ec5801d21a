/* The fields of an offer that change often, and that an index changes without touching its words.
 */
#ifndef AISLE_MODEL_QUICK_FIELDS_H
#define AISLE_MODEL_QUICK_FIELDS_H

#include "model/offer.h"

typedef enum quick_field {
    QUICK_PRICE,
    QUICK_SALE_PRICE,
    QUICK_SALE_STARTS,
    QUICK_SALE_ENDS,
    QUICK_STOCK,
    QUICK_AVAILABILITY,
    QUICK_COUNT,
} quick_field;

static inline field_id quick_field_id(quick_field which)
{
    static const field_id ids[] = {FIELD_PRICE,     FIELD_SALE_PRICE, FIELD_SALE_STARTS,
                                   FIELD_SALE_ENDS, FIELD_STOCK,      FIELD_AVAILABILITY};

    return ids[which];
}

/* QUICK_COUNT for any other field. */
static inline quick_field quick_field_of(field_id id)
{
    quick_field found = 0;

    while (found < QUICK_COUNT && quick_field_id(found) != id)
        found++;
    return found;
}

/* Each as an offer has it: AMOUNT_NONE, MOMENT_NONE and STOCK_UNKNOWN are no value. */
typedef struct quick_values {
    int64_t of[QUICK_COUNT];
} quick_values;

typedef struct quick_patch {
    unsigned fields; /* a bit for each quick_field that it sets */
    quick_values values;
} quick_patch;

static inline bool quick_patch_has(const quick_patch *patch, quick_field which)
{
    return (patch->fields >> which & 1) != 0;
}

static inline quick_values quick_values_of(const offer *item)
{
    return (quick_values){{item->price, item->sale_price, item->sale_starts, item->sale_ends,
                           item->stock, item->availability}};
}

static inline void quick_values_put(offer *item, quick_values values)
{
    item->price = values.of[QUICK_PRICE];
    item->sale_price = values.of[QUICK_SALE_PRICE];
    item->sale_starts = values.of[QUICK_SALE_STARTS];
    item->sale_ends = values.of[QUICK_SALE_ENDS];
    item->stock = values.of[QUICK_STOCK];
    item->availability = (availability)values.of[QUICK_AVAILABILITY];
}

static inline quick_values quick_patch_apply(const quick_patch *patch, quick_values values)
{
    for (quick_field i = 0; i < QUICK_COUNT; i++)
        values.of[i] = quick_patch_has(patch, i) ? patch->values.of[i] : values.of[i];
    return values;
}

#endif
