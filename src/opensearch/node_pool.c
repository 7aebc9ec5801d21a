#include "opensearch/node_pool.h"

#include "base/clock.h"

#include <pthread.h>

enum { FIRST_REST_MS = 500, LONGEST_REST_MS = 30000 };

typedef struct node {
    VECTOR(http_client *) idle;
    int64_t rest_ms; /* zero while it is well */
    int64_t rests_until;
} node;

struct node_pool {
    pthread_mutex_t lock;
    node *nodes;
    size_t count;
    size_t turn;
};

node_pool *node_pool_new(size_t count)
{
    node_pool *self = NEW(node_pool);

    pthread_mutex_init(&self->lock, NULL);
    self->nodes = NEW_ARRAY(node, count);
    self->count = count;
    return self;
}

void node_pool_free(node_pool *self)
{
    if (self == NULL)
        return;
    for (size_t i = 0; i < self->count; i++) {
        for (size_t client = 0; client < self->nodes[i].idle.count; client++)
            http_client_free(self->nodes[i].idle.items[client]);
        free((void *)self->nodes[i].idle.items);
    }
    pthread_mutex_destroy(&self->lock);
    free(self->nodes);
    free(self);
}

void node_pool_order(size_t *out, node_pool *self)
{
    int64_t now = clock_milliseconds();
    size_t ready = 0;
    size_t resting = self->count;

    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->count; i++) {
        size_t number = (self->turn + i) % self->count;

        out[self->nodes[number].rests_until > now ? --resting : ready++] = number;
    }

    node *first = &self->nodes[out[0]];

    /* One request finds out whether it is back, while the others stay away. */
    if (ready > 0 && first->rest_ms > 0)
        first->rests_until = now + first->rest_ms;
    self->turn = ready > 0 ? out[0] + 1 : self->turn + 1;
    pthread_mutex_unlock(&self->lock);
}

http_client *node_pool_borrow(node_pool *self, size_t number)
{
    node *chosen = &self->nodes[number];

    pthread_mutex_lock(&self->lock);

    http_client *client = chosen->idle.count > 0 ? chosen->idle.items[--chosen->idle.count] : NULL;

    pthread_mutex_unlock(&self->lock);
    return client != NULL ? client : http_client_new();
}

static void note_outcome(node *used, node_outcome outcome)
{
    int64_t now = clock_milliseconds();

    if (outcome == NODE_WELL) {
        used->rest_ms = 0;
        used->rests_until = 0;
    } else {
        used->rest_ms = MINIMUM(MAXIMUM(used->rest_ms * 2, FIRST_REST_MS), LONGEST_REST_MS);
        used->rests_until = now + used->rest_ms;
    }
}

void node_pool_give_back(node_pool *self, size_t number, http_client *client, node_outcome outcome)
{
    node *used = &self->nodes[number];

    pthread_mutex_lock(&self->lock);
    VECTOR_PUSH(&used->idle, client);
    if (outcome != NODE_UNTESTED)
        note_outcome(used, outcome);
    pthread_mutex_unlock(&self->lock);
}
