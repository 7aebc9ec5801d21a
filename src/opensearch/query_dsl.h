/* Writes the JSON of the cluster's query language from patterns, with commas where they belong. */
#ifndef AISLE_OPENSEARCH_QUERY_DSL_H
#define AISLE_OPENSEARCH_QUERY_DSL_H

#include "base/buffer.h"

/* In the pattern ' stands for ", and each of these takes an argument:
 *
 *   $s  a slice, as a JSON string      $i  an int64_t      $r  a slice that is JSON already
 *   $c  a C string, likewise           $z  a size_t        $f  a double */
void dsl(buffer *out, const char *pattern, ...);

#define DSL_EVERYTHING "{'match_all':{}}"
#define DSL_NOTHING "{'match_none':{}}"

/* Each opens a list of queries, which DSL_END closes. A list of alternatives must not be empty. */
#define DSL_ALL_OF "{'bool':{'filter':["
#define DSL_ANY_OF "{'bool':{'should':["
#define DSL_NONE_OF "{'bool':{'must_not':["
#define DSL_END "]}}"

#endif
