/* Which hits a query wants: by page and hitsPerPage, or by offset and length. */
#ifndef AISLE_ALGOLIA_PAGING_H
#define AISLE_ALGOLIA_PAGING_H

#include "base/json.h"
#include "query/engine.h"

typedef struct paging {
    size_t size;
    size_t page;
    size_t offset;
    bool is_by_offset;
} paging;

/* Also sets the search's offset and limit. */
status paging_read(paging *out, engine_query *search, json_object *query, error *err);

/* The members from `nbHits` to `hitsPerPage` or `length`. */
void paging_write(buffer *out, const paging *self, uint64_t total);

#endif
