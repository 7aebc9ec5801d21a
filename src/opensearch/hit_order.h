/* The order of a search's offers: its sort terms, and then source and id.
 *
 * The cluster sorts products, each level by the best value among a product's matching offers. The
 * values may be of different offers, so together they are only a bound: no offer of the product
 * comes before it. */
#ifndef AISLE_OPENSEARCH_HIT_ORDER_H
#define AISLE_OPENSEARCH_HIT_ORDER_H

#include "base/packing.h"
#include "opensearch/filter_json.h"
#include "opensearch/found_product.h"

typedef enum level_kind { LEVEL_POINTS, LEVEL_DISTANCE, LEVEL_AMOUNT, LEVEL_KEYWORD } level_kind;

typedef struct order_level {
    level_kind kind;
    bool descending;
    const geo_point *origin;
    searched_field of;
} order_level;

typedef struct hit_order {
    cluster_search *within;
    order_level levels[SORT_MAX_TERMS + 1];
    size_t count;
    bool has_distance; /* which the cluster measures only to about a metre */
} hit_order;

/* The members that its level's kind does not use are zero. A key is one for each level. */
typedef struct order_value {
    bool is_missing;
    double real;
    amount price;
    slice keyword;
} order_value;

void hit_order_prepare(hit_order *out, cluster_search *within);

int hit_order_compare(const hit_order *self, const order_value *left, const order_value *right);

/* These three live in the search's pool. A bound is read from a hit's member `sort`. */
const order_value *hit_order_key(const hit_order *self, const found_offer *item);
const order_value *hit_order_bound(const hit_order *self, const reply *sort);
const order_value *hit_order_unpack(const hit_order *self, unpacker *from);

void hit_order_pack(buffer *out, const hit_order *self, const order_value *key);

/* Writes the member `sort`, by the offers that `among` finds. */
void hit_order_write_sort(buffer *out, const hit_order *self, slice among);

/* Writes the value of `search_after`. Not for an order with a distance. */
void hit_order_write_after(buffer *out, const hit_order *self, const order_value *key);

/* Writes a query of the offers that come no later than the key. Near its distance, it takes either
 * all of which that may be so, or only those of which it surely is. */
void hit_order_write_up_to(buffer *out, const hit_order *self, const order_value *key,
                           bool takes_doubtful);

/* How far the cluster's distances may be from ours. */
#define DISTANCE_DOUBT_KM 0.001

#endif
