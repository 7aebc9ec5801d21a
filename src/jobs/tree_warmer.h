/* Makes each catalog's category trees ahead, so that no shopper waits for them. */
#ifndef AISLE_JOBS_TREE_WARMER_H
#define AISLE_JOBS_TREE_WARMER_H

#include "navigation/navigator.h"

typedef struct tree_warmer tree_warmer;

/* It borrows both. The caller stops *out, which is NULL after a failure. */
status tree_warmer_start(tree_warmer **out, navigator *navigation, const char *data_folder,
                         error *err);
void tree_warmer_stop(tree_warmer *self);

#endif
