#include "text/measure.h"

#include "text/unicode.h"

#include <unicode/unum.h>

enum { LONGEST_NUMBER = 20, LONGEST_UNIT = 16, GROUP_DIGITS = 3, FINEST_FRACTION = 64 };

typedef struct unit {
    const char *symbol;
    int zeros; /* from this unit to that of the symbol */
    bool is_length;
    const char *spellings;
} unit;

static const unit units[] = {
    {"mm", 0, true, "mm millimeter millimeters millimetre millimetres мм"},
    {"mm", 1, true, "cm centimeter centimeters centimetre centimetres zentimeter см"},
    {"mm", 3, true, "m meter meters metre metres м"},
    {"in", 0, true, "in inch inches zoll \" '' ” ″"},
    {"ft", 0, true, "ft foot feet ' ’ ′"},
    {"yd", 0, true, "yd yds yard yards"},
    {"ml", 0, false, "ml milliliter milliliters millilitre millilitres мл"},
    {"ml", 1, false, "cl"},
    {"ml", 3, false, "l lt ltr liter liters litre litres lít л"},
    {"gal", 0, false, "gal gallon gallons"},
    {"qt", 0, false, "qt quart quarts"},
    {"mg", 0, false, "mg"},
    {"g", 0, false, "g gr gram grams gramm г"},
    {"g", 3, false, "kg kilo kilogram kilograms kilogramm кг"},
    {"oz", 0, false, "oz ounce ounces"},
    {"lb", 0, false, "lb lbs pound pounds"},
    {"v", 0, false, "v volt volts"},
    {"w", 0, false, "w watt watts"},
    {"w", 3, false, "kw kilowatt"},
    {"a", 0, false, "a amp amps ampere"},
    {"mah", 0, false, "mah"},
    {"mah", 3, false, "ah"},
    {"hz", 0, false, "hz hertz"},
    {"mhz", 0, false, "mhz"},
    {"mhz", 3, false, "ghz"},
    {"mb", 0, false, "mb megabyte"},
    {"gb", 0, false, "gb gigabyte gigabytes"},
    {"tb", 0, false, "tb terabyte terabytes"},
    {"mp", 0, false, "mp megapixel megapixels"},
    {"hp", 0, false, "hp horsepower"},
    {"btu", 0, false, "btu btus"},
    {"psi", 0, false, "psi"},
    {"rpm", 0, false, "rpm"},
    {"pk", 0, false, "pk pack"},
    {"pcs", 0, false, "pcs piece pieces stück stk"},
};

void measure_reader_open(measure_reader *out, const char *language_code)
{
    UErrorCode outcome = U_ZERO_ERROR;
    UNumberFormat *format = unum_open(UNUM_DECIMAL, NULL, 0, language_code, NULL, &outcome);
    UChar mark[4] = {0};

    unum_getSymbol(format, UNUM_DECIMAL_SEPARATOR_SYMBOL, mark, COUNT_OF(mark), &outcome);
    unum_close(format);
    *out = (measure_reader){.decimal_mark = mark[0] == ',' ? ',' : '.'};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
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

static char byte_at(slice text, size_t at)
{
    return (char)(at < text.length ? text.data[at] : '\0');
}

static size_t digits_end(slice text, size_t at)
{
    while (ascii_is_digit(byte_at(text, at)))
        at++;
    return at;
}

/* A fraction of an inch, such as `3/8`, as its decimals. Returns its end, or zero. */
static size_t read_fraction(char *decimals, slice text, size_t at)
{
    size_t slash = digits_end(text, at);
    size_t end = digits_end(text, slash + 1);
    int64_t above;
    int64_t below;

    if (byte_at(text, slash) != '/' || byte_at(text, end) == '/' || byte_at(text, at) == '0' ||
        !slice_to_integer(&above, (slice){text.data + at, slash - at}) ||
        !slice_to_integer(&below, (slice){text.data + slash + 1, end - slash - 1}) ||
        above >= below || below > FINEST_FRACTION || FINEST_FRACTION % below != 0)
        return 0;
    for (*decimals++ = '.'; above > 0; above = above * 10 % below)
        *decimals++ = (char)('0' + above * 10 / below);
    *decimals = '\0';
    return end;
}

/* Returns the number's end, or zero. */
static size_t read_number(char *out, const measure_reader *self, slice text)
{
    size_t end = digits_end(text, 0);
    size_t length = end;
    size_t after;
    bool has_decimals = false;
    bool may_group = end <= GROUP_DIGITS && byte_at(text, 0) != '0';

    if (end == 0 || end > LONGEST_NUMBER)
        return 0;
    if ((after = read_fraction(out + 1, text, 0)) != 0) {
        out[0] = '0';
        return after;
    }
    *(char *)mempcpy(out, text.data, end) = '\0';
    if (may_group && (byte_at(text, end) == '-' || byte_at(text, end) == ' ') &&
        (after = read_fraction(out + end, text, end + 1)) != 0)
        return after;
    for (; (byte_at(text, end) == '.' || byte_at(text, end) == ',') &&
           (after = digits_end(text, end + 1)) > end + 1;
         end = after) {
        if (has_decimals || after > LONGEST_NUMBER)
            return 0;
        has_decimals =
            !may_group || text.data[end] == self->decimal_mark || after - end - 1 != GROUP_DIGITS;
        if (has_decimals)
            out[length++] = '.';
        *(char *)mempcpy(out + length, text.data + end + 1, after - end - 1) = '\0';
        length += after - end - 1;
    }
    return end;
}

static const unit *find_unit(const measure_reader *self, slice typed)
{
    char lowered[LONGEST_UNIT];
    uint32_t number;

    if (typed.length == 0 || typed.length > LONGEST_UNIT)
        return NULL;
    for (size_t i = 0; i < typed.length; i++)
        lowered[i] = ascii_lower(typed.data[i]);
    return string_table_find(&number, &self->spellings, (slice){lowered, typed.length})
               ? &units[self->units.items[number]]
               : NULL;
}

/* What could be a unit at the text's start: its letters, or a mark for inches or feet. */
static slice unit_candidate(slice text)
{
    slice letters = slice_first(text, unicode_cased_length(text));
    bool ends_in_times = letters.length > 1 && ascii_lower(text.data[letters.length - 1]) == 'x' &&
                         ascii_is_digit(byte_at(text, letters.length));

    if (letters.length > 0)
        return slice_first(letters, letters.length - ends_in_times);
    return slice_first(text, slice_starts_with(text, SLICE("''")) ? 2 : unicode_step(text));
}

/* The length of the `x` between two sides, with its spaces, or zero. */
static size_t times_length(slice text)
{
    static const char *const signs[] = {"x", "X", "×", "*", "by"};
    size_t at = byte_at(text, 0) == '.';

    at += byte_at(text, at) == ' ';
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        size_t end = at + strlen(signs[i]);

        if (byte_at(text, at) != signs[i][0] ||
            !slice_starts_with(slice_after(text, at), slice_of(signs[i])))
            continue;
        end += byte_at(text, end) == ' ';
        return ascii_is_digit(byte_at(text, end)) ? end : 0;
    }
    return 0;
}

static bool ends_word(slice rest)
{
    return !ascii_is_digit(byte_at(rest, 0)) && unicode_cased_length(rest) == 0;
}

static bool read_side(measure_side *out, const measure_reader *self, slice text)
{
    size_t end = read_number(out->number, self, text);
    slice rest = slice_after(text, end);
    size_t gap = slice_starts_with(rest, SLICE("\u00a0"))             ? 2
                 : byte_at(rest, 0) == ' ' || byte_at(rest, 0) == '-' ? 1
                                                                      : 0;

    if (end == 0)
        return false;
    out->typed_unit = unit_candidate(slice_after(rest, gap));
    out->unit = find_unit(self, out->typed_unit);
    rest = slice_after(rest, gap + out->typed_unit.length);
    if (out->unit == NULL || !(ends_word(rest) || times_length(rest) > 0) ||
        (gap > 0 && unicode_cased_length(out->typed_unit) == 0)) {
        out->unit = NULL;
        out->typed_unit = SLICE("");
    } else {
        end += gap + out->typed_unit.length;
    }
    out->typed = slice_first(text, end);
    return true;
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
    for (int i = 0; i<of->zeros; i++, left -= left> 0)
        *end++ = (char)(left > 0 ? *decimals++ : '0');
    *end = '\0';

    size_t zeros = MINIMUM(strspn(out, "0"), (size_t)(end - out - 1));

    end -= zeros;
    memmove(out, out + zeros, (size_t)(end - out));
    if (left > 0)
        *end++ = '.';
    memcpy(mempcpy(end, decimals, left), of->symbol, strlen(of->symbol) + 1);
}

bool measure_read(measure *out, const measure_reader *self, slice text)
{
    out->count = 0;
    for (size_t read = 0, at = 0, times = 1; times > 0 && read < MEASURE_MAX_SIDES; at += times) {
        if (!read_side(&out->sides[read], self, slice_after(text, at)))
            break;
        at += out->sides[read++].typed.length;
        if (ends_word(slice_after(text, at))) {
            out->count = read;
            out->length = at;
        }
        times = times_length(slice_after(text, at));
    }
    for (size_t i = 0; i < out->count; i++) {
        measure_side *side = &out->sides[i];
        const unit *last = out->sides[out->count - 1].unit;

        /* `10x20 cm` has one unit for both sides, but `6x0,5 l` is six bottles. */
        if (side->unit == NULL && last != NULL && last->is_length)
            side->unit = last;
        side->quantity[0] = '\0';
        if (side->unit != NULL)
            write_quantity(side->quantity, side->number, side->unit);
    }
    return out->count > 0;
}
