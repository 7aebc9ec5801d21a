/* Tells when two filters are the same, however they were spelled. */
#ifndef AISLE_QUERY_FILTER_IDENTITY_H
#define AISLE_QUERY_FILTER_IDENTITY_H

#include "base/buffer.h"
#include "query/filter.h"

/* These append bytes that no sequence of other values gives. */
static inline void identity_add_number(buffer *out, uint64_t number)
{
    buffer_append_bytes(out, &number, sizeof number);
}

static inline void identity_add_text(buffer *out, slice text)
{
    uint32_t length = (uint32_t)text.length;

    buffer_append_bytes(out, &length, sizeof length);
    buffer_append(out, text);
}

static inline void identity_add_field(buffer *out, field which)
{
    buffer_append_byte(out, (char)which.id);
    identity_add_text(out, which.id == FIELD_ATTRIBUTE ? which.name : SLICE(""));
}

/* Appends the parts in byte order, which it also leaves them in. */
void identity_add_set(buffer *out, slice *parts, size_t count);

/* Moves what was appended since `start` to the pool. */
slice identity_take(buffer *out, size_t start, arena *pool);

/* The order of operands and of values makes no difference. */
void identity_add_filter(buffer *out, const filter *node, arena *pool);

#endif
