/* Keeps a tree for each channel and scope that was lately asked for, within a limit on memory. When
 * there is no room, the least recently used is handed to the next that needs one, since bringing a
 * tree up to date is quicker than making it. Any number of threads may share a shelf. */
#ifndef AISLE_NAVIGATION_TREE_SHELF_H
#define AISLE_NAVIGATION_TREE_SHELF_H

#include "base/shared_text.h"
#include "navigation/category_tree.h"

#include <pthread.h>

typedef struct tree_shelf tree_shelf;

typedef struct tree_answer {
    shared_text *made; /* or NULL */
    tree_detail detail;
    uint64_t edition; /* of the tree */
} tree_answer;

enum { ANSWER_USUAL, ANSWER_LATEST_OTHER, KEPT_ANSWERS };

typedef struct shelved_tree {
    category_tree tree;
    uint64_t view_stamp; /* zero while it is of nothing */
    int64_t made_at;     /* its prices hold from this until the next */
    int64_t holds_until;
    int64_t pages_revision;
    tree_answer answers[KEPT_ANSWERS];

    /* The shelf's own. */
    pthread_mutex_t lock;
    const void *catalog;
    buffer name;
    size_t users;
    size_t bytes;
    int64_t used_at;
    bool is_warm;
} shelved_tree;

typedef struct shelf_load {
    size_t count;
    size_t bytes;
} shelf_load;

tree_shelf *tree_shelf_new(size_t most_bytes);
void tree_shelf_free(tree_shelf *self);

/* The caller has it alone until it returns it. `catalog` is only compared. */
shelved_tree *tree_shelf_take(tree_shelf *self, const void *catalog, slice name);

/* One that is kept warm never makes room for others. */
void tree_shelf_return(tree_shelf *self, shelved_tree *taken, bool keeps_warm);

/* The catalog's trees are no longer kept warm. */
void tree_shelf_cool(tree_shelf *self, const void *catalog);
bool tree_shelf_can_warm_more(tree_shelf *self);

shelf_load tree_shelf_load(tree_shelf *self);

/* Drops those that there is no room for. Those that nobody has lately used go too, since each holds
 * on to the files that it counted. */
void tree_shelf_sweep(tree_shelf *self);

#endif
