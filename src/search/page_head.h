/* Pages through a list whose head is not in the engine's order. The head is the engine's first hits
 * as plugins have reordered them, with the pins among them. Each page that reaches into it builds
 * it again; after it, the engine's own paging takes over. */
#ifndef AISLE_SEARCH_PAGE_HEAD_H
#define AISLE_SEARCH_PAGE_HEAD_H

#include "search/rule_actions.h"
#include "search/search_request.h"

typedef struct head_plan {
    pin_list pins;
    size_t window; /* how many hits plugins reorder */
    uint64_t
        fingerprint; /* of what plugins made of the query, which a walk needs to stay the same */
} head_plan;

/* In place of text_search_run. Its positions are its own. */
status page_head_search(engine_result *out, reading *within, search_request *request,
                        const head_plan *plan, error *err);

#endif
