/* What one process knows of a catalog's live index: the state that all share, and beside it the
 * index's layout and the view that the state names. One thread, under the lock for publishing. */
#ifndef AISLE_PUBLISHING_HELD_INDEX_H
#define AISLE_PUBLISHING_HELD_INDEX_H

#include "publishing/published_state.h"

/* Set `target`, and leave the rest zero. */
typedef struct held_index {
    catalog *target;
    published_state state;
    product_keys doubts;
    published_state saved;
    index_layout *layout;           /* NULL if there is no index that can be updated */
    view *held;                     /* NULL if it is not at hand */
    const change_node *last_change; /* as live_products_list has it */
    int64_t unlike_release;         /* was found to differ too much from the index, or zero */
} held_index;

void held_index_close(held_index *self);

/* Takes in what other processes have done. If they did anything, it no longer has its view. */
void held_index_load(held_index *self);
status held_index_save(held_index *self, error *err);

/* Asks which index has the alias. If that has moved, nothing is known of what it holds.
 * STATUS_CONFLICT: it is another data folder's. */
status held_index_find(held_index *self, const index_link *alias, error *err);

/* Opens the view that the state names, if the index is exact and its files are still there. */
void held_index_recall(held_index *self, view *live);

/* Retains the view. The caller sees to `last_change`. */
void held_index_hold(held_index *self, view *next);

/* Only a comparison with the cluster can now tell what it has. */
void held_index_forget(held_index *self);

#endif
