/* An offer's codes, stock and other values that a bad spelling costs only a warning. */
#include "feed/availability.h"
#include "feed/byte_scan.h"
#include "feed/date.h"
#include "feed/number.h"
#include "feed/offer_parts.h"
#include "model/gtin.h"

bool value_is_placeholder(slice value)
{
    return characters_are_one_of(value, NAMES("n/a", "#n/a", "na", "null", "none", "nan", "nil",
                                              "\\N", "-", "--", "–", "—", "tbd", "0000-00-00",
                                              "0000-00-00 00:00:00"));
}

bool value_is_filler(slice value)
{
    return value.length > 0 && value.length <= strlen("#n/a") &&
           characters_are_one_of(value, NAMES("none", "null", "n/a", "#n/a", "\\N", "-"));
}

/* Warns of a value that could not be read, unless it says itself that there is none. */
static void remark_unread(offer_maker *maker, fault kind, role about, slice value)
{
    if (!value_is_placeholder(value))
        maker_remark(maker, kind, about, value);
}

/* Programs that hold a column of numbers with gaps as floats write `1` as `1.0`. */
static slice without_zero_fraction(slice text)
{
    return slice_ends_with(text, SLICE(".0")) ? slice_first(text, text.length - strlen(".0"))
                                              : text;
}

static bool means_unpublished(const offer_maker *maker, slice value)
{
    /* WooCommerce puts a `'` before -1, for spreadsheets. */
    value = without_zero_fraction(slice_after(value, value.data[0] == '\''));
    return patterns_match(NULL, maker_recipe(maker)->dialect->unpublished, value) ||
           characters_are_one_of(value, NAMES("false", "no", "n", "0", "-1", "draft", "unpublished",
                                              "archived", "disabled", "inactive", "private",
                                              "hidden", "deleted", "staging"));
}

void maker_read_status(offer_maker *maker, slice value)
{
    availability state;

    if (means_unpublished(maker, value))
        maker->is_unpublished = true;
    else if (!characters_are_one_of(value, NAMES("active", "true", "published")) &&
             !ascii_is_digit(value.data[0]) && availability_read(&state, value) &&
             state != AVAILABILITY_IN_STOCK)
        maker->status_says = state;
}

bool maker_read_date(moment *out, offer_maker *maker, role which, slice text)
{
    notation_clue clue;
    moment found;

    if (!date_read(&found, &clue, text, maker_notation(maker, which)))
        return false;
    maker_note_clue(maker, which, clue, text);
    *out = found;
    return true;
}

void maker_read_update_time(offer *out, offer_maker *maker)
{
    slice text = maker_value(maker, ROLE_UPDATED_AT);

    if (text.length > 0 && !maker_read_date(&out->updated_at, maker, ROLE_UPDATED_AT, text))
        remark_unread(maker, FAULT_BAD_DATE, ROLE_UPDATED_AT, text);
}

/* Without the spaces and hyphens of print, and the `'`, `.0` or thousands' marks that a spreadsheet
 * adds. */
static slice bare_code(offer_maker *maker, slice text)
{
    text = without_zero_fraction(text);
    for (size_t i = 0; i < text.length; i++) {
        if (strchr(" -'=\",.\u00A0\u202F", text.data[i]) == NULL)
            buffer_append_byte(&maker->scratch, text.data[i]);
    }
    return maker_keep_scratch(maker);
}

slice maker_valid_gtin(offer_maker *maker, slice text)
{
    slice code = text;
    gtin checked;

    if (text.length > KIB)
        return (slice){0};
    if (gtin_parse(&checked, code) || gtin_parse(&checked, code = bare_code(maker, text)))
        return code;
    for (; text.length > 0; text = slice_after(text, code.length + 1)) {
        code = slice_first(text, find_any_of_three(text, 0, ',', ';', '|'));
        if (gtin_parse(&checked, slice_trim(code)))
            return slice_trim(code);
    }
    return (slice){0};
}

void maker_read_gtin(offer *out, offer_maker *maker)
{
    slice text = maker_value(maker, ROLE_GTIN);

    if (text.length == 0 || (out->gtin = maker_valid_gtin(maker, text)).length > 0)
        return;
    if (ascii_is_digit(text.data[0]) && byte_at(text, find_either(text, 0, 'E', 'e') + 1) == '+')
        maker_remark(maker, FAULT_ROUNDED_GTIN, ROLE_GTIN, text);
    else
        remark_unread(maker, FAULT_BAD_GTIN, ROLE_GTIN, text);
}

static bool read_number(decimal *out, offer_maker *maker, role which, slice text)
{
    if (!number_read(out, text, maker_notation(maker, which)))
        return false;
    maker_note_clue(maker, which, out->clue, text);
    return true;
}

bool maker_read_plain_count(int64_t *out, slice text)
{
    enum { MOST_DIGITS = 9 };

    return text.length <= MOST_DIGITS && slice_to_integer(out, text);
}

bool maker_read_count(int64_t *out, offer_maker *maker, role which, slice text)
{
    decimal value;
    amount size;

    if (maker_read_plain_count(out, text))
        return true;
    if (slice_starts_with(text, SLICE(">")))
        text = slice_trim(slice_after(text, 1));
    else if (slice_ends_with(text, SLICE("+")))
        text.length--;
    if (!read_number(&value, maker, which, text) || !number_to_amount(&size, &value))
        return false;
    *out = (value.is_negative ? -size : size) / AMOUNT_UNIT;
    return true;
}

static bool read_dialect_availability(availability *out, const offer_maker *maker, slice text)
{
    for (*out = 0; *out <= AVAILABILITY_BACKORDER; (*out)++) {
        pattern_list words = maker_recipe(maker)->dialect->availabilities[*out];

        if (words != NULL && patterns_match(NULL, words, text))
            return true;
    }
    return false;
}

/* "Ships in a day" is not in stock with none left, and "in a week" is with some. */
static bool count_knows_better(const offer_maker *maker, int64_t stock, availability stated)
{
    return maker_recipe(maker)->dialect->states_delivery_time && stock != STOCK_UNKNOWN &&
           !maker_is_exact(maker, ROLE_AVAILABILITY) &&
           stated == (stock > 0 ? AVAILABILITY_BACKORDER : AVAILABILITY_IN_STOCK);
}

void maker_read_stock(offer *out, offer_maker *maker)
{
    slice count = maker_value(maker, ROLE_STOCK);
    slice stated = without_zero_fraction(maker_value(maker, ROLE_AVAILABILITY));
    availability state;

    if (count.length > 0) {
        if (maker_read_count(&out->stock, maker, ROLE_STOCK, count))
            out->availability = out->stock > 0 ? AVAILABILITY_IN_STOCK : AVAILABILITY_OUT_OF_STOCK;
        else if (!value_is_placeholder(count) && availability_read(&state, count))
            out->availability = state;
        else
            remark_unread(maker, FAULT_BAD_NUMBER, ROLE_STOCK, count);
    }
    if (maker->status_says != AVAILABILITY_IN_STOCK)
        out->availability = maker->status_says;
    if (stated.length == 0)
        return;
    if (!read_dialect_availability(&state, maker, stated) && !availability_read(&state, stated))
        remark_unread(maker, FAULT_BAD_AVAILABILITY, ROLE_AVAILABILITY, stated);
    else if (!count_knows_better(maker, out->stock, state))
        out->availability = state;
}

void maker_read_popularity(offer *out, offer_maker *maker)
{
    slice text = maker_value(maker, ROLE_POPULARITY);
    decimal value;

    if (text.length == 0)
        return;
    if (!read_number(&value, maker, ROLE_POPULARITY, text)) {
        remark_unread(maker, FAULT_BAD_NUMBER, ROLE_POPULARITY, text);
        return;
    }
    number_write(&maker->scratch, &value);
    out->popularity = maker_keep_scratch(maker);
}
