/* What can be wrong with one row. */
#ifndef AISLE_FEED_FAULT_H
#define AISLE_FEED_FAULT_H

#include <stdbool.h>

typedef enum fault {
    FAULT_NONE,
    /* The row is set aside. */
    FAULT_EXTRA_CELLS,
    FAULT_WRONG_WIDTH,
    FAULT_BAD_JSON,
    FAULT_BAD_XML,
    FAULT_HUGE_INTEGER,
    /* Likewise, but its record is stored, since a rule may mend it. */
    FAULT_TOO_MANY_VALUES,
    FAULT_NO_JOIN,
    FAULT_NO_ID,
    FAULT_NO_TITLE,
    FAULT_BAD_PRICE,
    FAULT_BAD_CURRENCY,
    FAULT_FOREIGN_SIGN,
    FAULT_DEEP_CATEGORY,
    FAULT_NO_RECORD_ID,
    FAULT_FOOTER,
    FAULT_NO_MONEY,
    FAULT_NO_CURRENCY,
    FAULT_MONEY_CURRENCY,
    FAULT_MONEY_SIGN,
    FAULT_NO_NUMBER,
    FAULT_NO_INTEGER,
    FAULT_TOO_MANY_DIGITS,
    FAULT_NO_TIME,
    FAULT_NO_BOOLEAN,
    FAULT_NO_PLACE,
    /* The offer stays, with a warning. */
    FAULT_NO_PRICE,
    FAULT_ZERO_PRICE,
    FAULT_ONLY_SALE_PRICE,
    FAULT_BAD_OTHER_PRICE,
    FAULT_BAD_SALE_DATE,
    FAULT_BAD_DATE,
    FAULT_BAD_NUMBER,
    FAULT_LONG_LOCATION,
    FAULT_BAD_AVAILABILITY,
    FAULT_BAD_GTIN,
    FAULT_ROUNDED_GTIN,
    FAULT_SHORT_LAST_ROW,
    FAULT_RUNAWAY_QUOTE,
    FAULT_DUPLICATE,
    FAULT_COUNT,
} fault;

/* Follows the field and its value. */
const char *fault_reason(fault kind);

/* Follows "3 rows". */
const char *fault_summary(fault kind);

static inline bool fault_rejects(fault kind)
{
    return kind != FAULT_NONE && kind < FAULT_NO_PRICE;
}

static inline bool fault_leaves_no_record(fault kind)
{
    return kind != FAULT_NONE && kind < FAULT_TOO_MANY_VALUES;
}

#endif
