/* Keeps the offers that have each of several words. Most terms are posted only by run, and for
 * those it keeps runs, which are turned into offers once, at the end. */
#ifndef AISLE_INDEX_TERM_SIEVE_H
#define AISLE_INDEX_TERM_SIEVE_H

#include "index/found_words.h"

typedef struct term_sieve {
    uint64_t *offers;
    uint64_t *runs; /* NULL while all will do */
    bool is_empty;
} term_sieve;

/* `offers` is a set of the segment being searched, which the sieve changes. */
static inline term_sieve term_sieve_over(uint64_t *offers)
{
    return (term_sieve){offers, NULL, false};
}

/* Keeps those that have one of the terms with at least that impact. */
void term_sieve_keep(term_sieve *sieve, search *self, const found_term *terms, size_t count,
                     uint8_t least_impact);

/* Whether any offers are left. */
bool term_sieve_finish(term_sieve *sieve, search *self);

#endif
