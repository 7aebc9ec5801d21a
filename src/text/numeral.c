#include "text/numeral.h"

#include "base/memory.h"

enum {
    LONGEST_NUMBER = 20,
    GROUP_DIGITS = 3,
    FINEST_FRACTION = 64,
    THIRDS = 3,
    THIRD_DECIMALS = 3
};

typedef struct fraction {
    int64_t above;
    int64_t below;
    size_t length;
} fraction;

static fraction read_sign(slice text)
{
    static const struct {
        const char *sign;
        uint8_t above;
        uint8_t below;
    } signs[] = {{"¼", 1, 4}, {"½", 1, 2}, {"¾", 3, 4}, {"⅓", 1, 3}, {"⅔", 2, 3},
                 {"⅛", 1, 8}, {"⅜", 3, 8}, {"⅝", 5, 8}, {"⅞", 7, 8}};

    for (size_t i = 0; (signed char)byte_at(text, 0) < 0 && i < COUNT_OF(signs); i++) {
        if (text.data[0] == signs[i].sign[0] && slice_starts_with(text, slice_of(signs[i].sign)))
            return (fraction){signs[i].above, signs[i].below, strlen(signs[i].sign)};
    }
    return (fraction){0};
}

size_t numeral_fraction_sign(slice text)
{
    return read_sign(text).length;
}

static size_t digits_end(slice text, size_t at)
{
    while (ascii_is_digit(byte_at(text, at)))
        at++;
    return at;
}

/* Only thirds and the fractions of an inch: `12/2` is a cable, and `5/12` a pitch. */
static fraction read_slashed(slice text)
{
    const slice long_slash = SLICE("⁄");
    size_t slash = digits_end(text, 0);
    size_t start = slash + 1;
    fraction found;

    if (slice_starts_with(slice_after(text, slash), long_slash))
        start = slash + long_slash.length;
    else if (byte_at(text, slash) != '/')
        return (fraction){0};
    found.length = digits_end(text, start);
    if (byte_at(text, found.length) == '/' || byte_at(text, 0) == '0' ||
        !slice_to_integer(&found.above, slice_first(text, slash)) ||
        !slice_to_integer(&found.below, slice_after(slice_first(text, found.length), start)) ||
        found.above >= found.below || (FINEST_FRACTION % found.below != 0 && found.below != THIRDS))
        return (fraction){0};
    return found;
}

/* Writes its decimals, with their point. Returns its end, or zero. */
static size_t read_fraction(char *decimals, slice text, size_t at)
{
    slice rest = slice_after(text, at);
    fraction found = ascii_is_digit(byte_at(rest, 0)) ? read_slashed(rest) : read_sign(rest);
    size_t most = found.below == THIRDS ? THIRD_DECIMALS : SIZE_MAX;

    if (found.length == 0)
        return 0;
    *decimals++ = '.';
    for (int64_t left = found.above; left > 0 && most-- > 0; left = left * 10 % found.below)
        *decimals++ = (char)('0' + left * 10 / found.below);
    *decimals = '\0';
    return at + found.length;
}

/* One decimal stays, since `USB 2.0` is not two of anything. */
static void trim_decimals(numeral *self, size_t length)
{
    while (self->digits[length - 1] == '0' && self->digits[length - 2] != '.') {
        self->digits[--length] = '\0';
        self->spare_zeros++;
    }
}

/* What follows the first `end` digits, which are written already. */
static bool read_groups(numeral *out, slice text, size_t end, char decimal_mark)
{
    bool may_group = end > 0 && end <= GROUP_DIGITS && text.data[0] != '0';
    bool has_decimals = false;
    size_t length = MAXIMUM(end, 1);

    for (size_t after; (byte_at(text, end) == '.' || byte_at(text, end) == ',') &&
                       (after = digits_end(text, end + 1)) > end + 1;
         end = after) {
        if (has_decimals || after > LONGEST_NUMBER)
            return false;
        has_decimals =
            !may_group || text.data[end] == decimal_mark || after - end - 1 != GROUP_DIGITS;
        if (has_decimals)
            out->digits[length++] = '.';
        *(char *)mempcpy(out->digits + length, text.data + end + 1, after - end - 1) = '\0';
        length += after - end - 1;
    }
    if (has_decimals)
        trim_decimals(out, length);
    out->length = end;
    return end > 0;
}

bool numeral_read(numeral *out, slice text, char decimal_mark)
{
    size_t end = digits_end(text, 0);
    char next = byte_at(text, end);

    *out = (numeral){.digits = "0"};
    if (end > LONGEST_NUMBER)
        return false;
    if ((out->length = read_fraction(out->digits + 1, text, 0)) != 0)
        return true;
    if (end == 0)
        return next == '.' && read_groups(out, text, 0, decimal_mark);
    memcpy(out->digits, text.data, end);
    if (end > GROUP_DIGITS || text.data[0] == '0' ||
        (out->length =
             read_fraction(out->digits + end, text, end + (next == '-' || next == ' '))) == 0)
        return read_groups(out, text, end, decimal_mark);
    out->may_be_two = next == ' ' && (end > 1 || text.data[0] != '1');
    return true;
}
