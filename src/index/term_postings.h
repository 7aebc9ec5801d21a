/* Turns the terms of each offer and run into the offers and runs of each term, and writes those. */
#ifndef AISLE_INDEX_TERM_POSTINGS_H
#define AISLE_INDEX_TERM_POSTINGS_H

#include "base/string_table.h"
#include "store/container.h"

/* The occurrences of one offer or run after another, as in term_reader.h. */
typedef struct occurrence_lists {
    VECTOR(uint32_t) items;
    VECTOR(uint32_t) ends;
} occurrence_lists;

typedef struct term_occurrences {
    occurrence_lists of_runs;
    occurrence_lists of_offers; /* without what their runs have */
    VECTOR(uint16_t) run_sizes;
} term_occurrences;

/* Also writes the dictionary, of those of the numbered terms that occur. */
void term_postings_write(container_writer *file, const term_occurrences *given,
                         const string_table *numbered);

#endif
