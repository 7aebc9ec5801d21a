#include "model/shelf.h"

enum { LEVELS = 4, LEVEL_BITS = 7, WORD_HASH_BITS = 8, TITLE_BYTES = 24 };

_Static_assert(SHELF_BITS == 2 * WORD_HASH_BITS + LEVELS * LEVEL_BITS, "every bit is used");

static uint64_t add_digit(uint64_t number, slice text, unsigned bits)
{
    return number << bits | (text.length > 0 ? slice_hash(text) % (1U << bits) : 0);
}

static size_t length_before(slice text, char mark)
{
    const char *found = text.length > 0 ? memchr(text.data, mark, text.length) : NULL;

    return found != NULL ? (size_t)(found - text.data) : text.length;
}

uint64_t offer_shelf(const offer *item)
{
    slice rest = item->categories.count > 0 ? item->categories.items[0] : SLICE("");
    slice title = item->title.length > 0 ? slice_first(item->title, TITLE_BYTES) : SLICE("");
    uint64_t shelf = 0;

    for (size_t level = 1; level < LEVELS; level++) {
        size_t length = length_before(rest, '>');

        shelf = add_digit(shelf, slice_trim(slice_first(rest, length)), LEVEL_BITS);
        rest = slice_after(rest, length + 1);
    }
    shelf = add_digit(shelf, rest, LEVEL_BITS);
    shelf = add_digit(shelf, slice_first(title, length_before(title, ' ')), WORD_HASH_BITS);
    return add_digit(shelf, title, WORD_HASH_BITS);
}
