/* A search's answer, read in one pass and without copying it. json-c would take longer over it than
 * all the rest of a search. */
#ifndef AISLE_OPENSEARCH_REPLY_H
#define AISLE_OPENSEARCH_REPLY_H

#include "base/arena.h"

typedef struct reply {
    slice name;                /* of a member, with its escapes */
    slice json;                /* the whole value as it was written */
    const struct reply *first; /* of its members or items */
    const struct reply *next;
    size_t count;
} reply;

/* It lives in `pool`, and borrows from `text`, which has a terminator. NULL if it is not JSON. */
const reply *reply_parse(slice text, arena *pool);

/* The rest accept NULL, and then give NULL, the empty slice or zero. */

/* The names of members within members, with dots between them. */
const reply *reply_at(const reply *self, const char *path);

#define FOR_EACH_REPLY(item, list)                                                                 \
    for (const reply *(item) = reply_first(list); (item) != NULL; (item) = (item)->next)

static inline const reply *reply_first(const reply *self)
{
    return self != NULL ? self->first : NULL;
}

/* Empty unless it is a string. */
slice reply_string(const reply *self, arena *pool);
int64_t reply_integer(const reply *self);

/* Also of "Infinity". */
double reply_number(const reply *self);

static inline bool reply_is(const reply *self, const char *json)
{
    return self != NULL && slice_is(self->json, json);
}

#endif
