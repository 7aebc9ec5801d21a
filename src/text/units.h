/* The units that a measure may have. */
#ifndef AISLE_TEXT_UNITS_H
#define AISLE_TEXT_UNITS_H

#include "base/slice.h"

typedef enum unit_kind {
    UNIT_OTHER,
    UNIT_LENGTH,
    UNIT_LARGE, /* its thousands are written `12k` */
} unit_kind;

typedef struct unit {
    const char *symbol;
    int zeros; /* from this unit to that of the symbol */
    unit_kind kind;
    const char *spellings; /* one of two words, such as `cu. ft`, is written together */
} unit;

extern const unit units[];
extern const size_t unit_count;

/* The unit's name that a word, which is not empty, is a typo of. Empty if there is none. */
slice unit_near(slice plain);

#endif
