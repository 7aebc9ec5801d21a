/* What a feed's values say about how to read the rest: each column's notation, and the currency of
 * prices that name none. */
#ifndef AISLE_FEED_EVIDENCE_H
#define AISLE_FEED_EVIDENCE_H

#include "feed/findings.h"
#include "feed/settings.h"

typedef struct example {
    feed_place place;
    slice value; /* empty if there is no example */
    slice field; /* a declared one, in place of the role */
} example;

typedef struct currency_count {
    currency unit;
    uint64_t offers;
} currency_count;

/* Starts as {0}. One thread. */
typedef struct evidence {
    role_clues clues;
    example ambiguous[ROLE_COUNT]; /* the first of each role */
    example without_currency;      /* the first price that took the default */
    VECTOR(currency_count) currencies;
    arena text;
} evidence;

/* From the offer that the maker has just made. */
void evidence_add(evidence *gathered, const offer_maker *maker, const offer *item,
                  feed_place place);

/* `change` may be negative. */
void evidence_count_currency(evidence *gathered, currency unit, int64_t change);

/* `into` then borrows from `from`. */
void evidence_merge(evidence *into, const evidence *from);
void evidence_free(evidence *gathered);

/* Sets the notation of every role that the evidence or the locale decides. Returns whether a value
 * that was seen now reads differently. */
bool evidence_settle_notations(recipe *rules, const evidence *gathered,
                               const feed_settings *settings);

/* Fails if a value stays ambiguous. */
status evidence_check_notations(const evidence *gathered, const feed_settings *settings,
                                slice_list files, error *err);

/* Gives a recipe without a currency the feed's only one if a price needs it, or fails. */
status evidence_settle_currency(recipe *rules, const evidence *gathered, slice_list files,
                                error *err);

#endif
