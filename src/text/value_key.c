#include "text/value_key.h"

#include "model/gtin.h"
#include "model/offer.h"
#include "text/unicode.h"

enum { CLASS_NEGATIVE = 1, CLASS_ZERO, CLASS_POSITIVE, CLASS_TEXT };
enum { LONGEST_NUMBER = 100, MAGNITUDE_BIAS = 128, END_MARK = 1 };

bool value_is_number(slice text)
{
    size_t start = slice_starts_with(text, SLICE("-"));
    bool has_point = false;

    if (text.length == start || text.length > LONGEST_NUMBER)
        return false;
    for (size_t i = start; i < text.length; i++) {
        if (ascii_is_digit(text.data[i]))
            continue;
        if (text.data[i] != '.' || has_point || i == start || i + 1 == text.length)
            return false;
        has_point = true;
    }
    return true;
}

void value_key_write_number(buffer *out, slice number)
{
    bool negative = number.data[0] == '-';
    const char *point = memchr(number.data, '.', number.length);
    const char *first = number.data + negative;
    const char *end = number.data + number.length;

    point = point != NULL ? point : end;
    while (first < end && (*first == '0' || *first == '.'))
        first++;
    while (first < end && (end[-1] == '0' || end[-1] == '.'))
        end--;
    if (first == end) {
        buffer_append_byte(out, CLASS_ZERO);
        return;
    }

    /* Among negative numbers more is less, so their bytes are inverted. */
    int inversion = negative ? UINT8_MAX : 0;
    int magnitude = (int)(point - first) + (first > point);

    buffer_append_byte(out, negative ? CLASS_NEGATIVE : CLASS_POSITIVE);
    buffer_append_byte(out, (char)((magnitude + MAGNITUDE_BIAS) ^ inversion));
    for (; first < end; first++) {
        if (*first != '.')
            buffer_append_byte(out, (char)(*first ^ inversion));
    }
    buffer_append_byte(out, (char)(END_MARK ^ inversion));
}

static void write_category(buffer *out, slice path)
{
    size_t start = out->length;

    for (slice name; slice_split(&name, &path, '>');) {
        if (out->length > start)
            buffer_append_byte(out, VALUE_KEY_LEVEL);
        unicode_fold_case(out, slice_trim(name));
    }
}

/* With `+00` for its `z`, a whole second sorts before its fractions, and .5 before .55. */
static void write_text(buffer *out, slice value)
{
    const size_t seconds = strlen("2027-06-01T11:00:00");

    unicode_fold_case(out, value);
    if (value.length > seconds && ascii_lower(value.data[value.length - 1]) == 'z' &&
        ascii_is_digit(value.data[0]) && value.data[seconds - strlen(":00")] == ':' &&
        ascii_lower(value.data[strlen("2027-06-01")]) == 't') {
        out->length--;
        buffer_append(out, SLICE("+00"));
    }
}

void value_key_write(buffer *out, field_type type, slice value)
{
    gtin number;

    if (type == FIELD_TYPE_TEXT && value_is_number(value)) {
        value_key_write_number(out, value);
        buffer_append(out, value);
        return;
    }
    buffer_append_byte(out, CLASS_TEXT);
    if (type == FIELD_TYPE_TEXT)
        write_text(out, value);
    else if (type == FIELD_TYPE_CATEGORY)
        write_category(out, value);
    else if (type == FIELD_TYPE_GTIN && gtin_parse(&number, value))
        buffer_append(out, gtin_slice(&number));
    else if (type != FIELD_TYPE_PRESENCE)
        buffer_append(out, value);
}
