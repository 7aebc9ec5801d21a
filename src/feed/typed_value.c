#include "feed/typed_value.h"

#include "feed/byte_scan.h"
#include "feed/characters.h"
#include "feed/date.h"
#include "feed/dialect.h"
#include "model/field_schema.h"
#include "model/geo_point.h"
#include "model/instant.h"

enum {
    SHORTEST_CODE = 3,
    LONGEST_CODE = 10,
    /* Seconds since 1970 have nine digits from 1973 on, and ten from 2001 on. */
    FEWEST_EPOCH_DIGITS = 9,
    EPOCH_DIGITS = 10,
    DIGITS_PER_PREFIX = 3, /* milli, micro and nano */
};

bool typed_money_is_code(slice text)
{
    bool is_code = text.length >= SHORTEST_CODE && text.length <= LONGEST_CODE;

    for (size_t i = 0; is_code && i < text.length; i++)
        is_code = ascii_is_letter(text.data[i]) || (i > 0 && ascii_is_digit(text.data[i]));
    return is_code;
}

/* Takes a minus off either end. Returns how many it took. */
static int take_minus(slice *text)
{
    static const char *const marks[] = {"-", "\u2212", "\u2013"};

    *text = characters_trim(*text);
    for (size_t i = 0; text->length > 0 && i < COUNT_OF(marks); i++) {
        slice mark = slice_of(marks[i]);

        if (slice_starts_with(*text, mark))
            *text = characters_trim(slice_after(*text, mark.length));
        else if (slice_ends_with(*text, mark))
            *text = characters_trim(slice_first(*text, text->length - mark.length));
        else
            continue;
        return 1;
    }
    return 0;
}

/* A code that ISO 4217 lacks counts only in capitals, and apart from the number. */
static bool read_mention(written_money *out, slice text, bool is_apart)
{
    if (text.length == 0 || currency_mention_read(&out->mention, text))
        return true;
    out->code = text;
    for (size_t i = 0; i < text.length; i++) {
        if (ascii_lower(text.data[i]) == text.data[i])
            return false;
    }
    return is_apart && typed_money_is_code(text);
}

/* A spreadsheet's accounting format writes zero as a dash beside the currency: `$ -`. */
static bool read_accounting_zero(written_money *out, slice text)
{
    out->digits = SLICE("0");
    return take_minus(&text) == 1 && text.length > 0 &&
           currency_mention_read(&out->mention, text) &&
           number_read(&out->value, out->digits, NOTATION_UNKNOWN);
}

bool typed_money_read(written_money *out, slice text, notation assumed)
{
    price_parts parts;

    *out = (written_money){.digits = slice_after(text, byte_at(text, 0) == '-')};
    if (number_read(&out->value, text, assumed))
        return true;

    bool is_bracketed = byte_at(text, 0) == '(' && slice_ends_with(text, SLICE(")"));

    if (is_bracketed)
        text = slice_between(text, 1, text.length - 1);
    if (!price_split(&parts, text))
        return read_accounting_zero(out, text);
    parts.after = characters_trim(parts.after);
    parts.before = characters_trim(slice_after(parts.before, byte_at(parts.before, 0) == '+'));
    /* As in `$(12.00)` and `(12.00) EUR`. */
    if (!is_bracketed && slice_ends_with(parts.before, SLICE("(")) &&
        byte_at(parts.after, 0) == ')') {
        parts.before.length--;
        parts.after = slice_after(parts.after, 1);
        is_bracketed = true;
    }

    int minuses = is_bracketed + take_minus(&parts.before) + take_minus(&parts.after);

    if (minuses > 1 || !number_read(&out->value, parts.number, assumed))
        return false;
    out->digits = parts.number;
    out->value.is_negative = minuses > 0;

    bool is_apart = find_byte(text, 0, ' ') < text.length;

    return read_mention(out, parts.before, is_apart) && read_mention(out, parts.after, is_apart);
}

bool typed_decimal_write(buffer *out, const decimal *value, size_t decimals)
{
    size_t start = out->length;

    number_write(out, value);

    slice written = slice_after(buffer_slice(out), start);
    size_t point = find_byte(written, 0, '.');
    size_t has = point < written.length ? written.length - point - 1 : 0;

    if (point - (written.data[0] == '-') > DECLARED_MOST_DIGITS || has > DECLARED_MOST_DIGITS) {
        out->length = start;
        return false;
    }
    if (has == 0 && decimals > 0)
        buffer_append_byte(out, '.');
    for (; has < decimals; has++)
        buffer_append_byte(out, '0');
    return true;
}

static bool are_digits(slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!ascii_is_digit(text.data[i]))
            return false;
    }
    return true;
}

/* Seconds since 1970, or thousandths, millionths or billionths of them. */
static bool read_epoch(instant *out, slice text)
{
    size_t point = find_byte(text, 0, '.');
    size_t digits = point;

    out->fraction = slice_after(text, point + 1);
    if (point == text.length && point > EPOCH_DIGITS && text.data[0] < '5' &&
        (point - EPOCH_DIGITS) % DIGITS_PER_PREFIX == 0) {
        digits = EPOCH_DIGITS;
        out->fraction = slice_after(text, digits);
    }
    return digits >= FEWEST_EPOCH_DIGITS && digits <= EPOCH_DIGITS &&
           out->fraction.length <= INSTANT_MOST_DECIMALS && are_digits(slice_first(text, point)) &&
           are_digits(out->fraction) && slice_to_integer(&out->seconds, slice_first(text, digits));
}

bool typed_time_read(buffer *out, notation_clue *clue, slice text, notation assumed,
                     const time_zone *zone)
{
    instant time;
    moment read;

    *clue = (notation_clue){0};
    if (moment_parse(&read, text))
        return instant_write(out, instant_of(read, text, zone));
    if (read_epoch(&time, text))
        return instant_write(out, time);
    return date_read(&read, clue, text, assumed) &&
           instant_write(out, instant_of(read, text, zone));
}

bool typed_boolean_read(buffer *out, slice text)
{
    bool is_true = characters_are_one_of(text, NAMES("true", "t", "yes", "y", "on", "1", "1.0"));

    if (!is_true && !characters_are_one_of(text, NAMES("false", "f", "no", "n", "off", "0", "0.0")))
        return false;
    buffer_append_string(out, is_true ? "true" : "false");
    return true;
}

/* Degrees have no thousands, so their one mark is a decimal one. */
static bool write_degrees(buffer *out, slice text)
{
    bool has_comma = find_byte(text, 0, ',') < text.length;
    decimal value;

    if (!number_read(&value, characters_trim(text),
                     has_comma ? NOTATION_DECIMAL_COMMA : NOTATION_DECIMAL_POINT))
        return false;
    number_write(out, &value);
    return true;
}

bool typed_place_join(buffer *out, slice latitude, slice longitude)
{
    size_t start = out->length;
    bool is_read = write_degrees(out, latitude);
    geo_point point;

    buffer_append_byte(out, ',');
    is_read = is_read && write_degrees(out, longitude) &&
              geo_point_parse(&point, slice_after(buffer_slice(out), start));
    out->length = is_read ? out->length : start;
    return is_read;
}

bool typed_place_read(buffer *out, slice text)
{
    /* In `52,52; 13,4` and `52,52 13,4` the commas are decimal ones. */
    size_t gap = find_either(text, 0, ';', ' ');

    if (gap > 0 && gap < text.length &&
        typed_place_join(out, slice_first(text, gap - (text.data[gap - 1] == ',')),
                         slice_after(text, gap + 1)))
        return true;
    gap = find_byte(text, 0, ',');
    return gap < text.length && find_byte(text, gap + 1, ',') == text.length &&
           typed_place_join(out, slice_first(text, gap), slice_after(text, gap + 1));
}
