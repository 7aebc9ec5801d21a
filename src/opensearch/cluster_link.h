/* What all the engines of one cluster share in a process: the layout behind the alias, the limit on
 * searches under way, the points in time of cursors, and what is costly to make again. */
#ifndef AISLE_OPENSEARCH_CLUSTER_LINK_H
#define AISLE_OPENSEARCH_CLUSTER_LINK_H

#include "opensearch/cluster.h"
#include "opensearch/offer_words.h"
#include "opensearch/points_in_time.h"
#include "opensearch/text_memo.h"
#include "store/catalog_identity.h"

typedef struct served_index {
    index_layout *layout; /* NULL if the alias names no index that this program can read */
    size_t shards;
    char owner[INDEX_OWNER_SIZE];
    int64_t read_at; /* on clock_microseconds; zero if it never was */
} served_index;

typedef struct cluster_link {
    cluster *destination;
    points_in_time points;
    text_memo spellings;

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t has_room;
    served_index index;
    size_t running;
    size_t room;      /* for searches at once */
    size_t successes; /* since that last changed */
    offer_words *idle_words;
    size_t holders;
    struct cluster_link *next;
} cluster_link;

/* The caller releases the result. */
cluster_link *cluster_link_open(cluster *destination);
void cluster_link_release(cluster_link *self);

/* Asks the cluster, unless it has been asked since `since`. The caller releases out->layout. */
status cluster_link_index(served_index *out, cluster_link *self, int64_t since, int64_t deadline,
                          error *err);

/* As cluster_send, once there is room. Room halves when the cluster pushes back, and then grows
 * again. A failure is STATUS_OVERLOADED, STATUS_LATE or STATUS_UNAVAILABLE, and its message is
 * fit for shoppers. */
status cluster_link_send(cluster_answer *out, cluster_link *self, const cluster_request *request,
                         error *err);

/* For a refusal inside an answer. Gives STATUS_OVERLOADED. */
status cluster_link_push_back(cluster_link *self, error *err);

/* The caller gives it back. */
offer_words *cluster_link_take_words(cluster_link *self, const index_layout *layout);
void cluster_link_return_words(cluster_link *self, offer_words *words); /* accepts NULL */

#endif
