/* The tree that one reading is to see: of its view, channel, scope and rules. */
#ifndef AISLE_NAVIGATION_TREE_READING_H
#define AISLE_NAVIGATION_TREE_READING_H

#include "navigation/navigator.h"

/* The channel has been chosen. The caller returns *out to the shelf, whatever comes of it. */
status tree_reading_take(shelved_tree **out, navigator *self, reading *within, error *err);

/* The query that counts that tree. It completes *wanted, which has only its `kept`. */
engine_query tree_reading_query(census_request *wanted, reading *within);

/* What a catalog's trees were last made ahead for. It starts as {0}. */
typedef struct tree_warmth {
    uint64_t basis;
    int64_t holds_until;
} tree_warmth;

/* Makes the trees of the default channel and, as far as there is room, of the other public ones.
 * Cheap unless a release, a fold, the prices, the rules or the pages are new. */
void tree_reading_warm(tree_warmth *warmth, navigator *self, served_catalog *served,
                       const atomic_bool *is_stopping);

#endif
