/* Reads titles for the ways in which they go on from an unfinished word. */
#ifndef AISLE_SEARCH_TITLE_VOTES_H
#define AISLE_SEARCH_TITLE_VOTES_H

#include "search/open_word.h"

typedef struct title_vote {
    slice text;
    /* One for each title, and more where it follows the query's previous word. None for a unit
     * that was only seen behind its number. */
    uint32_t votes;
    bool is_phrase; /* in some title it does follow that word */
} title_vote;

typedef struct title_votes {
    title_vote *items;
    size_t count;
    bool has_phrase; /* and not just one that ends in `for`; other words may then be missing */
} title_votes;

/* The titles are in folded case. Of many, only as many are read as can be in a moment. */
title_votes title_votes_count(analyzer *reader, slice_list titles, const open_word *open,
                              arena *pool);

#endif
