#include "text/measure.h"

#include "text/unicode.h"
#include "text/units.h"

#include <unicode/unum.h>

enum { LONGEST_UNIT = 16, LONGEST_THOUSANDS = 4 };

void measure_reader_open(measure_reader *out, const char *language_code)
{
    UErrorCode outcome = U_ZERO_ERROR;
    UNumberFormat *format = unum_open(UNUM_DECIMAL, NULL, 0, language_code, NULL, &outcome);
    UChar mark[4] = {0};

    unum_getSymbol(format, UNUM_DECIMAL_SEPARATOR_SYMBOL, mark, COUNT_OF(mark), &outcome);
    unum_close(format);
    *out = (measure_reader){.decimal_mark = mark[0] == ',' ? ',' : '.'};
    for (size_t i = 0; i < unit_count; i++) {
        for (slice rest = slice_of(units[i].spellings), name; slice_split(&name, &rest, ' ');) {
            string_table_add(&out->spellings, name);
            VECTOR_PUSH(&out->units, (uint8_t)i);
        }
    }
}

void measure_reader_close(measure_reader *self)
{
    string_table_free(&self->spellings);
    free(self->units.items);
}

static const unit *find_unit(const measure_reader *self, slice typed)
{
    char lowered[LONGEST_UNIT];
    size_t length = 0;
    uint32_t number;

    if (typed.length == 0 || typed.length > LONGEST_UNIT)
        return NULL;
    for (size_t i = 0; i < typed.length; i++) {
        if (typed.data[i] != '.' && typed.data[i] != ' ' && typed.data[i] != '-')
            lowered[length++] = ascii_lower(typed.data[i]);
    }
    return string_table_find(&number, &self->spellings, (slice){lowered, length})
               ? &units[self->units.items[number]]
               : NULL;
}

static size_t gap_length(slice text)
{
    if (byte_at(text, 0) == ' ' || byte_at(text, 0) == '-')
        return 1;
    return slice_starts_with(text, SLICE("\u00a0")) ? 2 : 0;
}

static bool is_power(slice letters)
{
    char second = ascii_lower(byte_at(letters, 1));

    return (second == 'u' &&
            (slice_is_ignoring_case(letters, "cu") || slice_is_ignoring_case(letters, "cubic"))) ||
           (second == 'q' &&
            (slice_is_ignoring_case(letters, "sq") || slice_is_ignoring_case(letters, "square")));
}

/* What could be a unit at the text's start: its letters, or a mark for inches or feet. */
static slice unit_candidate(slice text)
{
    size_t end = unicode_cased_length(text);

    if (end == 0)
        return slice_first(text, slice_starts_with(text, SLICE("''")) ? 2 : unicode_step(text));
    if (is_power(slice_first(text, end))) {
        end += byte_at(text, end) == '.';
        end += gap_length(slice_after(text, end));
        end += unicode_cased_length(slice_after(text, end));
    }

    bool ends_in_times =
        end > 1 && ascii_lower(text.data[end - 1]) == 'x' && ascii_is_digit(byte_at(text, end));

    return slice_first(text, end - ends_in_times);
}

static bool starts_number(slice text)
{
    return text.length > 0 &&
           (numeral_may_start(text) || (text.data[0] == '.' && ascii_is_digit(byte_at(text, 1))));
}

/* The `W` of `24 in. W x 36 in. H` only says which side that is. */
static size_t side_name_length(slice text)
{
    return byte_at(text, 1) == ' ' && text.data[0] != '\0' &&
                   strchr("whdlt", ascii_lower(text.data[0])) != NULL
               ? 2
               : 0;
}

/* The length of the `x` between two sides, with its spaces, or zero. */
static size_t times_length(slice text)
{
    static const char *const signs[] = {"x", "X", "×", "*", "by"};
    size_t at = byte_at(text, 0) == '.';

    if (byte_at(text, at) == ' ')
        at += 1 + side_name_length(slice_after(text, at + 1));
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        size_t end = at + strlen(signs[i]);

        if (byte_at(text, at) != signs[i][0] ||
            !slice_starts_with(slice_after(text, at), slice_of(signs[i])))
            continue;
        end += byte_at(text, end) == ' ';
        return starts_number(slice_after(text, end)) ? end : 0;
    }
    return 0;
}

static bool ends_word(slice rest)
{
    return !ascii_is_digit(byte_at(rest, 0)) && unicode_cased_length(rest) == 0;
}

/* The number in the unit's scale, without zeros that say nothing. */
static void write_quantity(char *out, const char *number, const unit *of)
{
    size_t whole = strcspn(number, ".");
    const char *decimals = number + whole + (number[whole] == '.');
    size_t left = strlen(decimals);
    char *end = mempcpy(out, number, whole);

    while (left > 0 && decimals[left - 1] == '0')
        left--;
    for (int i = 0; i < of->zeros; i++) {
        *end++ = (char)(left > 0 ? *decimals++ : '0');
        left -= left > 0;
    }
    *end = '\0';

    size_t zeros = MINIMUM(strspn(out, "0"), (size_t)(end - out - 1));

    end -= zeros;
    memmove(out, out + zeros, (size_t)(end - out));
    if (left > 0)
        *end++ = '.';
    memcpy(mempcpy(end, decimals, left), of->symbol, strlen(of->symbol) + 1);
}

/* Returns the end of the unit that follows at `end`, or else that. */
static size_t read_unit(measure_side *out, const measure_reader *self, slice text, size_t end)
{
    size_t gap = gap_length(slice_after(text, end));
    slice typed = unit_candidate(slice_after(text, end + gap));
    slice rest = slice_after(text, end + gap + typed.length);

    out->unit = find_unit(self, typed);
    if (out->unit == NULL || !(ends_word(rest) || times_length(rest) > 0) ||
        (gap > 0 && unicode_cased_length(typed) == 0) ||
        (gap > 0 && slice_is(typed, "w") && byte_at(rest, 0) == '/' &&
         !ascii_is_digit(byte_at(rest, 1)))) {
        out->unit = NULL;
        out->typed_unit = SLICE("");
        return end;
    }
    out->typed_unit = typed;
    return end + gap + typed.length;
}

/* `12k BTU`. Before other units, `4K` is more likely a screen. */
static size_t read_thousands(measure_side *out, const measure_reader *self, slice text)
{
    static const unit thousands = {"", 3, UNIT_OTHER, NULL};
    size_t end = out->number.length;
    size_t after = read_unit(out, self, text, end + 1);
    numeral typed = out->number;

    if (out->unit != NULL && out->unit->kind == UNIT_LARGE) {
        write_quantity(out->number.digits, typed.digits, &thousands);
        out->in_thousands = true;
        return after;
    }
    return read_unit(out, self, text, end);
}

static bool read_side(measure_side *out, const measure_reader *self, slice text)
{
    if (!numeral_read(&out->number, text, self->decimal_mark))
        return false;

    size_t end = out->number.length;
    bool has_k = ascii_lower(byte_at(text, end)) == 'k' && end <= LONGEST_THOUSANDS &&
                 gap_length(slice_after(text, end + 1)) > 0;

    out->in_thousands = false;
    out->typed = slice_first(text, has_k ? read_thousands(out, self, text)
                                         : read_unit(out, self, text, end));
    return true;
}

/* Of `2x4s` and `2x4's`. */
static size_t plural_length(slice rest)
{
    size_t end = byte_at(rest, 0) == '\'';

    return byte_at(rest, end) == 's' && ends_word(slice_after(rest, end + 1)) ? end + 1 : 0;
}

bool measure_read(measure *out, const measure_reader *self, slice text)
{
    out->count = 0;
    for (size_t read = 0, at = 0, times = 1; times > 0 && read < MEASURE_MAX_SIDES; at += times) {
        if (!read_side(&out->sides[read], self, slice_after(text, at)))
            break;
        at += out->sides[read++].typed.length;

        size_t plural = read > 1 ? plural_length(slice_after(text, at)) : 0;

        if (plural > 0 || ends_word(slice_after(text, at))) {
            out->count = read;
            out->length = at + plural;
        }
        times = times_length(slice_after(text, at));
    }
    for (size_t i = 0; i < out->count; i++) {
        measure_side *side = &out->sides[i];
        const unit *last = out->sides[out->count - 1].unit;

        /* `10x20 cm` has one unit for both sides, but `6x0,5 l` is six bottles. */
        if (side->unit == NULL && last != NULL && last->kind == UNIT_LENGTH)
            side->unit = last;
        side->quantity[0] = '\0';
        if (side->unit != NULL)
            write_quantity(side->quantity, side->number.digits, side->unit);
    }
    return out->count > 0;
}
