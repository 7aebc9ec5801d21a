#ifndef AISLE_BASE_UTF8_TEXT_H
#define AISLE_BASE_UTF8_TEXT_H

#include "base/slice.h"

#include <unicode/utf8.h>

/* Whether it is UTF-8 without a zero byte. */
static inline bool utf8_is_text(slice text)
{
    const uint8_t *bytes = (const uint8_t *)text.data;
    UChar32 character = 1;

    for (size_t at = 0; character > 0 && at < text.length;)
        U8_NEXT(bytes, at, text.length, character);
    return character > 0;
}

#endif
