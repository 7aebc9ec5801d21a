/* Calls the plugins' hooks, in the order of the configuration. One that fails changes nothing, is
 * counted, and leaves a warning in the request. */
#ifndef AISLE_SEARCH_PLUGIN_HOOKS_H
#define AISLE_SEARCH_PLUGIN_HOOKS_H

#include "search/search_request.h"

/* May change the request's text and add to its condition. Returns a hash of what they did. */
uint64_t plugins_rewrite(reading *within, search_request *request);

/* Sets order[i] to the number of the hit that is to be the i-th. Each is there exactly once. */
void plugins_rerank(uint8_t *order, reading *within, search_request *request,
                    const engine_hit *hits, size_t count);

#endif
