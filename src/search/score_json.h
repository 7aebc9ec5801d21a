/* Writes what a search relaxed, and why a hit has its score. */
#ifndef AISLE_SEARCH_SCORE_JSON_H
#define AISLE_SEARCH_SCORE_JSON_H

#include "search/search_request.h"

/* The member `relaxed`, if anything was. */
void relaxation_write(buffer *out, const relaxation *relaxed);

/* The member `explain`, if the hit has an explanation. It leaves out the boosts that go by a field
 * which the caller may not see. */
void explanation_write(buffer *out, const reading *within, const engine_query *query,
                       const engine_hit *hit);

#endif
