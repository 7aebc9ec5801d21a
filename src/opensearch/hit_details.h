/* What a hit says of its product. */
#ifndef AISLE_OPENSEARCH_HIT_DETAILS_H
#define AISLE_OPENSEARCH_HIT_DETAILS_H

#include "opensearch/hit_stream.h"

/* Sets the hits and the position, once the stream is done. */
status cluster_hits_describe(engine_result *out, const hit_stream *stream, error *err);

#endif
