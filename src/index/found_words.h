/* A query's terms, looked up in every segment. */
#ifndef AISLE_INDEX_FOUND_WORDS_H
#define AISLE_INDEX_FOUND_WORDS_H

#include "index/search.h"
#include "index/term_holders.h"

typedef struct found_term {
    term_holders *in_part;
    uint64_t *listed_runs;    /* as a set, those of the latest segment that needed it */
    const uint16_t *run_list; /* which that was made from */
} found_term;

/* An offer needs all the terms. Those of which any will do have been merged into one. */
typedef struct found_choice {
    found_term *terms;
    size_t count;
} found_choice;

typedef struct found_word {
    found_choice *choices;
    size_t count;
    found_term *terms; /* of all the choices, one after another */
    size_t term_count;
} found_word;

/* One for each word of the query, in the search's arena. */
const found_word *found_words_new(search *self, bool needs_impacts);

/* The term's runs in the segment being searched, as a set. It lasts as long as that is searched. */
const uint64_t *found_term_runs(found_term *term, search *self);

/* Deleted offers do not count, so that a score does not depend on how the index came to be. */
uint64_t term_count_live(const generation *index, slice term);

/* Whether the part has all the choice's terms. */
static inline bool choice_is_possible(const found_choice *choice, size_t part)
{
    for (size_t i = 0; i < choice->count; i++) {
        if (!term_is_held(&choice->terms[i].in_part[part]))
            return false;
    }
    return true;
}

#endif
