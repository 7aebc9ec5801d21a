#include "opensearch/keyword.h"

#include "model/offer.h"
#include "text/value_key.h"

#include <inttypes.h>
#include <unicode/utf8.h>

enum { HASH_DIGITS = 16, PAST_ALL_ENDINGS = 0xFF };

#define LAST_CHARACTER "\xf4\x8f\xbf\xbf"

void keyword_write_cut(buffer *out, slice text)
{
    size_t kept = KEYWORD_MOST_BYTES - HASH_DIGITS;

    if (text.length <= KEYWORD_MOST_BYTES) {
        buffer_append(out, text);
        return;
    }
    while (kept > 0 && U8_IS_TRAIL(text.data[kept]))
        kept--;
    buffer_append(out, slice_first(text, kept));
    buffer_printf(out, "%016" PRIx64, slice_hash(text));
}

void keyword_write(buffer *out, slice key)
{
    if (key.length == 0 || (unsigned char)key.data[0] == PAST_ALL_ENDINGS) {
        buffer_append_byte(out, (char)(key.length == 0 ? KEYWORDS_START[0] : KEYWORD_TWIN));
        return;
    }
    buffer_append_byte(out, (char)('0' + key.data[0]));
    if (slice_starts_with(key, VALUE_KEY_TEXTS)) {
        bool is_end = (unsigned char)key.data[key.length - 1] == PAST_ALL_ENDINGS;

        keyword_write_cut(out, slice_after(slice_first(key, key.length - is_end), 1));
        buffer_append(out, is_end ? SLICE(LAST_CHARACTER) : SLICE(""));
        return;
    }
    buffer_reserve(out, 2 * key.length);
    for (size_t i = 1; i < key.length; i++)
        U8_APPEND_UNSAFE(out->data, out->length, (unsigned char)key.data[i]);
}

void keyword_write_key(buffer *out, slice keyword)
{
    buffer_append_byte(out, (char)(keyword.data[0] - '0'));
    if (!keyword_is_number(keyword)) {
        buffer_append(out, slice_after(keyword, 1));
        return;
    }
    for (size_t at = 1; at < keyword.length;) {
        UChar32 character;

        U8_NEXT(keyword.data, at, keyword.length, character);
        buffer_append_byte(out, (char)character);
    }
}

void keyword_write_value(buffer *out, slice keyword)
{
    size_t start = keyword.length;

    if (keyword_is_number(keyword)) {
        while (start > 1 && (ascii_is_digit(keyword.data[start - 1]) ||
                             keyword.data[start - 1] == '.' || keyword.data[start - 1] == '-'))
            start--;
        buffer_append(out, slice_after(keyword, start));
        return;
    }
    for (size_t i = 1; i < keyword.length; i++) {
        if (keyword.data[i] == VALUE_KEY_LEVEL)
            buffer_append(out, SLICE(CATEGORY_SEPARATOR));
        else
            buffer_append_byte(out, keyword.data[i]);
    }
}

bool keyword_is_cut(slice keyword)
{
    return keyword.length > KEYWORD_MOST_BYTES - U8_MAX_LENGTH;
}
