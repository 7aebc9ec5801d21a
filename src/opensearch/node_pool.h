/* A cluster's listed nodes: whose turn it is, which have failed, and their idle connections. Any
 * number of threads may share a pool. */
#ifndef AISLE_OPENSEARCH_NODE_POOL_H
#define AISLE_OPENSEARCH_NODE_POOL_H

#include "base/http_client.h"

typedef struct node_pool node_pool;

typedef enum node_outcome {
    NODE_UNTESTED, /* the request says nothing about it */
    NODE_WELL,
    NODE_AILING, /* away, slow or unwilling */
} node_outcome;

node_pool *node_pool_new(size_t count);
void node_pool_free(node_pool *self);

/* Fills `out` with every node's number, in the order for one request to try them. Those that failed
 * lately come last, but now and then one request gets such a node first. */
void node_pool_order(size_t *out, node_pool *self);

/* The caller has it alone, until it gives it back. */
http_client *node_pool_borrow(node_pool *self, size_t number);
void node_pool_give_back(node_pool *self, size_t number, http_client *client, node_outcome outcome);

#endif
