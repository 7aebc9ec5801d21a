/* One entry of `api.versions`: what it renames, nests and omits of each offer, and when it ends. */
#ifndef AISLE_SEARCH_RESPONSE_VERSION_H
#define AISLE_SEARCH_RESPONSE_VERSION_H

#include "base/arena.h"
#include "base/json.h"

typedef struct member_move {
    const char *name;
    bool is_attribute;
    slice_list target; /* the names that lead to its new place; none if it is omitted */
} member_move;

typedef struct response_version {
    const char *name;
    member_move *moves;
    size_t move_count;
    int64_t deprecated_at; /* this and the next are seconds since 1970, or zero */
    int64_t sunset_at;
    const char *link; /* to a page on moving on, or NULL */
} response_version;

/* Checks `given`, and fills in all but the name. What *out points to is in `pool`. */
status response_version_read(response_version *out, json_object *given, arena *pool, error *err);

/* Rewrites the offer, a JSON object that goes from `start` to the end of the buffer. */
void response_version_apply(buffer *out, size_t start, const response_version *version);

#endif
