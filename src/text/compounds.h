/* Takes words apart into others that the catalog has. */
#ifndef AISLE_TEXT_COMPOUNDS_H
#define AISLE_TEXT_COMPOUNDS_H

#include "text/analyzer.h"
#include "text/lexicon.h"

/* The parts of a plain word as German and its like join them, with the linking letters left out.
 * None if it has none. */
slice_list compound_split(lexicon_list known, slice plain, arena *pool);

/* The terms of the compounds that have a word as a part. */
typedef struct compound_terms {
    slice_list kinds;  /* it is the last part, so they are kinds of it: Vollmilch */
    slice_list others; /* Milchreis */
} compound_terms;

compound_terms compounds_with(lexicon_list known, analyzer *words, slice plain, slice term,
                              arena *pool);

#endif
