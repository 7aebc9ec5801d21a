/* Keeps the offers that have each of several words. Most terms are posted by run, and for a few
 * offers besides. For those it keeps runs, which are turned into offers once, at the end. */
#ifndef AISLE_INDEX_TERM_SIEVE_H
#define AISLE_INDEX_TERM_SIEVE_H

#include "index/found_words.h"

enum { SIEVE_MOST_STRAYS = 512 };

typedef struct term_sieve {
    uint64_t *offers;
    uint64_t *runs; /* NULL while all will do */
    bool is_empty;

    /* Offers that have each word so far, though their runs do not. */
    size_t stray_count;
    uint16_t strays[SIEVE_MOST_STRAYS];
    uint16_t stray_runs[SIEVE_MOST_STRAYS];
} term_sieve;

/* `offers` is a set of the segment being searched, which the sieve changes. */
void term_sieve_start(term_sieve *out, uint64_t *offers);

/* Keeps those that have one of the terms with an impact that reaches the floors, if any. */
void term_sieve_keep(term_sieve *sieve, search *self, found_term *terms, size_t count,
                     const impact_floors *floors);

/* Whether any offers are left. */
bool term_sieve_finish(term_sieve *sieve, search *self);

#endif
