/* The embedded engine's census of categories. It remembers which offers of which segments it has
 * counted. To be brought up to date, it takes off each product of which any offer differs, as that
 * was, and adds it as it is. */
#ifndef AISLE_INDEX_CENSUS_H
#define AISLE_INDEX_CENSUS_H

#include "index/census_names.h"
#include "index/search.h"

/* The prices of those of a block's offers that are in one category, and not just below it. */
typedef struct priced_category {
    uint32_t category;
    amount_range prices;
} priced_category;

typedef struct block_summary {
    uint64_t serial; /* of the prices */
    priced_category *items;
    size_t count;
} block_summary;

typedef struct spelt_column {
    uint32_t *spellings; /* by the column's value; zero until it is met */
    size_t cursor;       /* in a sparse column, past the offer that was last read */
} spelt_column;

/* What lasts as long as the segment does. */
typedef struct segment_notes {
    spelt_column categories;
    spelt_column brands;
    block_summary blocks[PRICE_BLOCK_COUNT];
} segment_notes;

typedef struct census_part {
    segment_notes *notes;
    uint64_t *offers;
    VECTOR(uint64_t) barred; /* sorted: an offer, then the one of `local_keys` that it fails */

    /* Only during an update. */
    struct census_part *twin; /* the same segment's on the other side, or NULL */
    uint64_t *touched_runs;
    uint64_t touched_blocks;
} census_part;

/* The offers that are counted before an update, or after it. */
typedef struct census_side {
    generation index;
    census_part *parts;
} census_side;

typedef struct category_state {
    VECTOR(brand_count) brands; /* in no order, past those that are shown */
    VECTOR(uint32_t) pending;   /* changes to them: twice a brand, plus one for a product less */
    size_t summary_slot;        /* its place in the summary being made, if it has one there */
} category_state;

typedef struct census {
    category_census base;
    census_names category_names;
    census_names brand_names;
    string_table local_keys;
    size_t first_name_count; /* of all three, after counting from nothing */
    VECTOR(counted_category) categories;
    VECTOR(category_state) states; /* beside those */
    census_side counted;
    uint64_t revision;
    VECTOR(uint32_t) found; /* see census_find_categories */
} census;

/* census.c. Once every segment is searched. It changes nothing if the search is late. */
void census_update(search *searched, const census_request *request);

/* census_offers.c. These give the numbers of spellings: the first in `self->found`, and the second
 * zero for none. */
void census_find_categories(census *self, const census_side *side, located_offer which);
uint32_t census_find_brand(census *self, const census_side *side, located_offer which);

/* The deepest category, of that spelling's and those above it, in which the offer counts. */
uint32_t census_place_offer(const census *self, const census_part *part, size_t offer_number,
                            uint32_t spelling);

/* census_changes.c. Sets the members of both sides' parts that are for an update. */
void census_compare(census_side *before, census_side *after, arena *pool);

/* census_products.c. Counts the touched runs of both sides. */
void census_move_products(census *self, const census_side *before, const census_side *after);

/* census_prices.c */
void census_update_prices(census *self, const census_side *after, search *searched,
                          bool has_lost_segment);

#endif
