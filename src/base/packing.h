/* Integers and texts as bytes. An integer is a zigzag varint, and a text its length and its bytes.
 */
#ifndef AISLE_BASE_PACKING_H
#define AISLE_BASE_PACKING_H

#include "base/buffer.h"

enum { PACKED_BITS = 7, PACKED_MORE = 1 << PACKED_BITS, PACKED_MAX_BYTES = 10 };

static inline void pack_integer(buffer *out, int64_t value)
{
    char *next = buffer_reserve(out, PACKED_MAX_BYTES);
    uint64_t bits = (uint64_t)value << 1 ^ (uint64_t)(value >> 63);

    for (; bits >= PACKED_MORE; bits >>= PACKED_BITS)
        *next++ = (char)(bits | PACKED_MORE);
    *next++ = (char)bits;
    out->length = (size_t)(next - out->data);
}

static inline void pack_text(buffer *out, slice text)
{
    pack_integer(out, (int64_t)text.length);
    buffer_append(out, text);
}

/* Once it is damaged it gives zeros and empty texts, so a reader need only ask at the end. */
typedef struct unpacker {
    slice rest;
    bool is_damaged;
} unpacker;

static inline int64_t unpack_integer(unpacker *from)
{
    uint64_t bits = 0;

    for (size_t at = 0; at < from->rest.length && at < PACKED_MAX_BYTES; at++) {
        unsigned char byte = (unsigned char)from->rest.data[at];

        bits |= (uint64_t)(byte % PACKED_MORE) << at * PACKED_BITS;
        if (byte < PACKED_MORE) {
            from->rest = slice_after(from->rest, at + 1);
            return (int64_t)(bits >> 1 ^ -(bits & 1));
        }
    }
    *from = (unpacker){.is_damaged = true};
    return 0;
}

/* Of things that each take a byte or more. */
static inline size_t unpack_count(unpacker *from)
{
    uint64_t count = (uint64_t)unpack_integer(from);

    if (count <= from->rest.length)
        return count;
    *from = (unpacker){.is_damaged = true};
    return 0;
}

static inline slice unpack_text(unpacker *from)
{
    size_t length = unpack_count(from);
    slice text = length > 0 ? slice_first(from->rest, length) : SLICE("");

    from->rest = slice_after(from->rest, length);
    return text;
}

#endif
