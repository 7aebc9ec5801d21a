/* Conditions as queries of nested offers. Each function writes one query. */
#ifndef AISLE_OPENSEARCH_FILTER_JSON_H
#define AISLE_OPENSEARCH_FILTER_JSON_H

#include "opensearch/cluster_search.h"

/* Where a search reads a field's keywords, which depends on its store. */
typedef struct searched_field {
    field which;
    field_home home;
    slice prefix;     /* of each keyword in a shared field */
    bool is_at_store; /* it is stock or availability, and `home` has the store's stock */
} searched_field;

searched_field searched_field_of(cluster_search *self, field which, bool ignores_location);

/* From `low` up to but without `high`, as opensearch/keyword.h writes them. */
typedef struct keyword_range {
    slice low;
    slice high;
} keyword_range;

/* Of that keyword alone. */
keyword_range keyword_range_of(slice keyword, arena *pool);

/* The keyword of a value, in the pool. */
slice keyword_of(cluster_search *self, field_type type, slice value);

void filter_json_write(buffer *out, cluster_search *self, const filter *node);

void filter_json_write_keywords(buffer *out, cluster_search *self, const searched_field *of,
                                const keyword_range *ranges, size_t count);

/* These two are in the pool. */
const char *price_field_path(cluster_search *self, field_id id);
const char *place_field_path(cluster_search *self, field which); /* NULL if it is no place */

#endif
