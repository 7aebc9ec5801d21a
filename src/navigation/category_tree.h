/* A census of categories, with each one's JSON written ahead. Only those whose figures have changed
 * are written again. A tree starts as {0}. One thread at a time. */
#ifndef AISLE_NAVIGATION_CATEGORY_TREE_H
#define AISLE_NAVIGATION_CATEGORY_TREE_H

#include "base/json.h"
#include "query/category_census.h"

enum { USUAL_BRAND_LIMIT = 5 };

/* Its texts are empty until it has products. */
typedef struct tree_node {
    char *text; /* its slug; then, as JSON members, its names, its page and its figures */
    uint32_t slug_end;
    uint32_t names_end;
    uint32_t page_end;
    uint32_t length;
    uint64_t revision;    /* of those figures */
    uint32_t first_child; /* this and the next skip those without products */
    uint32_t next_sibling;
} tree_node;

typedef struct category_tree {
    category_census *census;
    VECTOR(tree_node) nodes; /* beside the census's */
    uint32_t *order;         /* by key */
    uint64_t naming;
    int decimals;
    json_object *pages; /* by category key: what a node says of its page */
    size_t text_bytes;
    uint64_t edition; /* changes whenever it may read otherwise */
} category_tree;

void category_tree_free(category_tree *self);
size_t category_tree_bytes(const category_tree *self);

/* Takes the caller's hold. Refresh the tree afterwards. */
void category_tree_set_pages(category_tree *self, json_object *pages);

/* After its census was brought up to date. */
void category_tree_refresh(category_tree *self, int decimals);

/* CATEGORY_NONE if no category with products has that slug. */
uint32_t category_tree_find(const category_tree *self, slice slug);

typedef struct tree_detail {
    size_t depth; /* the levels of children */
    size_t brand_limit;
} tree_detail;

/* An array. The children of CATEGORY_NONE are the roots. */
void category_tree_write_children(buffer *out, const category_tree *self, uint32_t parent,
                                  tree_detail detail);

/* All the members of one category but `page`. */
void category_tree_write_members(buffer *out, const category_tree *self, uint32_t category,
                                 tree_detail detail);

#endif
