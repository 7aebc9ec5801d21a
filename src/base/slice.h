/* A borrowed run of bytes with no terminator. The zero slice is empty. */
#ifndef AISLE_BASE_SLICE_H
#define AISLE_BASE_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct slice {
    const char *data;
    size_t length;
} slice;

typedef struct slice_list {
    const slice *items;
    size_t count;
} slice_list;

#define SLICE(literal) ((slice){"" literal, sizeof(literal) - 1})

/* The two arguments of "%.*s". */
#define SLICE_ARGUMENTS(text) (int)(text).length, ((text).data != NULL ? (text).data : "")

/* NULL gives the empty slice. */
static inline slice slice_of(const char *string)
{
    return (slice){string, string != NULL ? strlen(string) : 0};
}

static inline slice slice_first(slice text, size_t length)
{
    return (slice){text.data, length < text.length ? length : text.length};
}

static inline slice slice_after(slice text, size_t skipped)
{
    if (skipped >= text.length)
        return (slice){"", 0};
    return (slice){text.data + skipped, text.length - skipped};
}

static inline bool slice_equals(slice left, slice right)
{
    return left.length == right.length &&
           (left.length == 0 || memcmp(left.data, right.data, left.length) == 0);
}

static inline bool slice_is(slice text, const char *string)
{
    return slice_equals(text, slice_of(string));
}

static inline bool slice_starts_with(slice text, slice prefix)
{
    return slice_equals(slice_first(text, prefix.length), prefix);
}

static inline bool ascii_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool ascii_is_letter(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

static inline bool ascii_is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline char ascii_upper(char byte)
{
    return (char)(byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : byte);
}

static inline char ascii_lower(char byte)
{
    return (char)(byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte);
}

static inline bool slice_list_has(slice_list list, slice text)
{
    for (size_t i = 0; i < list.count; i++) {
        if (slice_equals(list.items[i], text))
            return true;
    }
    return false;
}

/* Byte order, as memcmp has it. */
int slice_compare(slice left, slice right);

bool slice_is_ignoring_case(slice text, const char *ascii);
bool slice_ends_with(slice text, slice suffix);
bool slice_is_ascii(slice text);

/* Without ASCII white space at either end. */
slice slice_trim(slice text);

/* Moves what precedes the next separator from *rest to *part. False once *rest is empty. */
bool slice_split(slice *part, slice *rest, char separator);

/* The start of a user's text, short enough for a message and cut between characters. */
slice slice_excerpt(slice text);

/* Decimal digits with an optional minus sign, and nothing else. */
bool slice_to_integer(int64_t *out, slice text);

/* Fast and the same on every machine, so it may be stored. Not for secrets. */
uint64_t slice_hash(slice text);

#endif
