/* The steps that every paged read shares. */
#ifndef AISLE_SEARCH_SEARCH_RUN_H
#define AISLE_SEARCH_SEARCH_RUN_H

#include "search/search_request.h"

/* Without words or a sort, the order is by popularity if the view has any. */
void search_prefer_popular(engine_query *query, const view *searched);

/* Resumes the request's cursor, chooses its channel, and searches. */
status search_ask_engine(engine_result *out, reading *within, search_request *request, error *err);

/* The same, and writes all that /search answers. `start` is as for search_write_time. */
status search_answer(buffer *out, reading *within, search_request *request, int64_t start,
                     error *err);

/* The members `total`, `release` and `next`. */
void search_write_page(buffer *out, const reading *within, const search_request *request,
                       const engine_result *found);

/* The member `exact`, if its facets are not. */
void search_write_exactness(buffer *out, const reading *within);

/* The member `took_ms`, since a reading of clock_microseconds. */
void search_write_time(buffer *out, int64_t start);

#endif
