/* Some offers of the segment being searched, and what steps share of the work on them. */
#ifndef AISLE_INDEX_MATCH_LIST_H
#define AISLE_INDEX_MATCH_LIST_H

#include "index/search.h"

typedef struct match_list {
    ranked_bits set;
    uint16_t *offers;
    uint16_t *before;
    uint16_t *spare; /* as long as the offers, for any step to use */

    /* Each is worked out on first use. */
    uint16_t *runs;
    uint16_t *octets;
    uint64_t *split_bits;
    uint64_t *leader_bits;
    struct match_list *leaders;
    uint64_t *last_of_runs;
    bool was_short;
    bool has_runs;
    bool has_leaders;
    bool has_last_of_runs;
} match_list;

/* It lives in the search's arena. */
match_list *match_list_new(search *self);

/* Borrows `bits`, and returns the list. */
match_list *match_list_fill(match_list *list, const search *self, const uint64_t *bits);

/* The same, but only counts them. `set.offers` is NULL until the list is completed. */
match_list *match_list_take(match_list *list, const search *self, const uint64_t *bits);
void match_list_complete(match_list *list, const search *self);

/* For the kernels that pick. */
void match_list_prepare_picks(match_list *list, const search *self);

/* Beside the offers. */
const uint16_t *match_list_runs(match_list *list, const search *self);

/* The first of each run, as match_list_take gives them. */
match_list *match_list_leaders(match_list *list, search *self);
size_t match_list_count_runs(const match_list *list, const search *self);

/* A bit for each place in the list, which is set for the last offer of each run. */
const uint64_t *match_list_last_of_runs(match_list *list, search *self);

/* Fills it with those of the matches that belong to split products, of which live writes leave a
 * few in every segment. NULL if this one has none, or products do not matter. */
match_list *match_list_fill_split(match_list *list, search *self, const uint64_t *matches);

#endif
