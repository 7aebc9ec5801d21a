/* Value keys as keywords, which have to be short and valid UTF-8. Their byte order is the keys'.
 *
 *   number  1, 2 or 3 for its class, then each byte as the character of that number
 *   text    4, then the text. A long one is cut, and ends in a hash of the whole
 *   twin    5, then a number's keyword
 *
 * Where numbers and text share a field each number also has a twin, so that the greatest keyword is
 * the greatest number: numbers come first in both directions of a sort. */
#ifndef AISLE_OPENSEARCH_KEYWORD_H
#define AISLE_OPENSEARCH_KEYWORD_H

#include "base/buffer.h"

enum { KEYWORD_MOST_BYTES = 2000, KEYWORD_TEXT = '4', KEYWORD_TWIN = '5' };

#define KEYWORDS_START "0"
#define KEYWORDS_END "6"

/* Appends the keyword of a key, or of either end of a key_range. */
void keyword_write(buffer *out, slice key);

/* Appends text of at most KEYWORD_MOST_BYTES that equals another only if the whole does. */
void keyword_write_cut(buffer *out, slice text);

/* Appends the key. That of a long text stays cut. */
void keyword_write_key(buffer *out, slice keyword);

/* Appends the value as far as its keyword tells it: a number as it was written, text folded. */
void keyword_write_value(buffer *out, slice keyword);

static inline bool keyword_is_number(slice keyword)
{
    return keyword.length > 0 && keyword.data[0] < KEYWORD_TEXT;
}

bool keyword_is_cut(slice keyword);

#endif
