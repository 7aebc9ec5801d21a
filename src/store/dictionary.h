/* A stored list of strings, found by number, by hash or, where they are sorted, by halving.
 *
 *   count:u32  slot count:u32  offsets:u32[count + 1]  slots:u32[slot count]  bytes
 *
 * A slot is zero if it is free. Otherwise it has a string's number plus one in as many low bits as
 * the count takes, and the same bits as the string's hash above those. */
#ifndef AISLE_STORE_DICTIONARY_H
#define AISLE_STORE_DICTIONARY_H

#include "base/string_sort.h"
#include "store/container.h"

#define DICTIONARY_MAX_BYTES ((uint64_t)UINT32_MAX)

typedef struct dictionary {
    uint32_t count;
    uint32_t slot_count;
    const uint32_t *offsets;
    const uint32_t *slots;
    slice bytes;
} dictionary;

typedef struct dictionary_source {
    size_t count;
    string_getter get;
    const void *context;
    const uint32_t *order; /* the numbers to get, or NULL for 0, 1, 2... */
    bool hashed;           /* whether dictionary_find is to work */
} dictionary_source;

/* The strings hold at most DICTIONARY_MAX_BYTES. */
void dictionary_write(container_writer *writer, size_t section, const dictionary_source *source);

/* *out borrows from `section`. False if that is not a dictionary. */
bool dictionary_open(dictionary *out, slice section);

/* A damaged entry reads as empty. */
static inline slice dictionary_get(const dictionary *strings, uint32_t number)
{
    uint32_t start = strings->offsets[number];
    uint32_t end = strings->offsets[number + 1];

    if (start > end || end > strings->bytes.length)
        return (slice){"", 0};
    return (slice){strings->bytes.data + start, end - start};
}

/* For a dictionary_find of a text with this slice_hash that is soon to follow: each step asks for
 * the memory that the one before leads to. */
enum { DICTIONARY_PREFETCH_STEPS = 3 };
void dictionary_prefetch(const dictionary *strings, uint64_t hash, int step);

/* Reads no string, only what the first step asked for, and is seldom wrong. */
bool dictionary_guess(uint32_t *out, const dictionary *strings, uint64_t hash);

bool dictionary_find(uint32_t *out, const dictionary *strings, slice text);

/* The first number in the sorted range [first, end) whose string is not below `text`, or `end`. */
uint32_t dictionary_lower_bound(const dictionary *strings, uint32_t first, uint32_t end,
                                slice text);

#endif
