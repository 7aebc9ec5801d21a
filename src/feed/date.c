#include "feed/date.h"

#include "base/clock.h"
#include "feed/byte_scan.h"
#include "feed/characters.h"

#include <stdio.h>

enum {
    MONTHS = 12,
    HALF_DAY_HOURS = 12,
    YEAR_DIGITS = 4,
    CENTURY = 2000, /* of two-digit years */
    COMPACT_DATE_DIGITS = 8,
    EPOCH_SECONDS_DIGITS = 10,
    EPOCH_MILLISECONDS_DIGITS = 13,
    /* Spreadsheets count days from 1900. These are the first days of 1970, 2000 and 2100. */
    SERIAL_DAY_OF_1970 = 25569,
    EARLIEST_SERIAL_DAY = 36526,
    LATEST_SERIAL_DAY = 73051,
    SERIAL_FRACTIONS = 1000000000,
    SHORTEST_NAME = 3,
    ISO_TEXT_SIZE = 96,
};

static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                     "june",     "july",     "august", "september", "october",
                                     "november", "december", NULL};
static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday",    NULL};

typedef struct date_part {
    int value;
    size_t digits; /* zero for a month's name */
} date_part;

typedef struct calendar_day {
    int year;
    int month;
    int day;
} calendar_day;

static void skip_bytes(slice *rest, const char *skipped)
{
    while (rest->length > 0 && strchr(skipped, rest->data[0]) != NULL)
        *rest = slice_after(*rest, 1);
}

static bool take_word(slice *rest, const char *word)
{
    if (!slice_is_ignoring_case(slice_first(*rest, strlen(word)), word))
        return false;
    *rest = slice_after(*rest, strlen(word));
    return true;
}

/* Counts from one, and is zero if no name or abbreviation of one comes next. */
static int take_name(slice *rest, const char *const *names)
{
    size_t length = 0;

    while (ascii_is_letter(byte_at(*rest, length)))
        length++;
    for (int i = 0; length >= SHORTEST_NAME && names[i] != NULL; i++) {
        if (strncasecmp(names[i], rest->data, length) == 0) {
            *rest = slice_after(*rest, length);
            return i + 1;
        }
    }
    return 0;
}

static bool take_digits(date_part *out, slice *rest)
{
    *out = (date_part){0};
    for (; ascii_is_digit(byte_at(*rest, 0)); *rest = slice_after(*rest, 1)) {
        if (++out->digits > YEAR_DIGITS)
            return false;
        out->value = out->value * 10 + (rest->data[0] - '0');
    }
    return out->digits > 0;
}

static bool take_part(date_part *out, slice *rest)
{
    static const char *const ordinals[] = {"st", "nd", "rd", "th", NULL};

    skip_bytes(rest, " ,./-");
    *out = (date_part){.value = take_name(rest, months)};
    if (out->value > 0)
        return true;
    if (!take_digits(out, rest))
        return false;
    if (characters_are_one_of(slice_first(*rest, 2), ordinals))
        *rest = slice_after(*rest, 2);
    return true;
}

static bool is_month_first(notation_clue *clue, const date_part parts[3], notation assumed)
{
    if (parts[0].digits == 0 || parts[1].digits == 0 || parts[0].value == parts[1].value)
        return parts[0].digits == 0;
    if (parts[0].value > MONTHS || parts[1].value > MONTHS) {
        clue->shown = parts[0].value > MONTHS ? NOTATION_DAY_FIRST : NOTATION_MONTH_FIRST;
        return clue->shown == NOTATION_MONTH_FIRST;
    }
    clue->is_ambiguous = true;
    return assumed == NOTATION_MONTH_FIRST;
}

static bool take_day(calendar_day *out, notation_clue *clue, slice *rest, notation assumed)
{
    date_part parts[3];

    take_name(rest, weekdays);
    if (!take_part(&parts[0], rest))
        return false;
    /* Nobody who writes dates with points puts the month first. */
    if (byte_at(*rest, 0) == '.')
        clue->likely = NOTATION_DAY_FIRST;
    if (!take_part(&parts[1], rest) || !take_part(&parts[2], rest))
        return false;
    if (parts[0].digits == YEAR_DIGITS) {
        *out = (calendar_day){parts[0].value, parts[1].value, parts[2].value};
        return true;
    }

    bool month_first = is_month_first(clue, parts, assumed);

    out->year = parts[2].value + (parts[2].digits == 2 ? CENTURY : 0);
    out->month = parts[month_first ? 0 : 1].value;
    out->day = parts[month_first ? 1 : 0].value;
    return parts[2].digits == 2 || parts[2].digits == YEAR_DIGITS;
}

/* Writes the time of day and the offset as ISO 8601 has them, for moment_parse to check. */
static bool write_time(char *out, size_t size, slice rest)
{
    date_part clock[3] = {{0}};

    if (!take_digits(&clock[0], &rest) || !take_word(&rest, ":") || !take_digits(&clock[1], &rest))
        return false;
    if (take_word(&rest, ":") && !take_digits(&clock[2], &rest))
        return false;
    if (take_word(&rest, "."))
        skip_bytes(&rest, "0123456789");
    rest = characters_trim(rest);
    if (take_word(&rest, "pm"))
        clock[0].value = clock[0].value % HALF_DAY_HOURS + HALF_DAY_HOURS;
    else if (take_word(&rest, "am"))
        clock[0].value %= HALF_DAY_HOURS;
    rest = characters_trim(rest);
    if ((take_word(&rest, "GMT") || take_word(&rest, "UTC")) && rest.length == 0)
        rest = SLICE("Z");
    return (size_t)snprintf(out, size, "T%02d:%02d:%02d%.*s", clock[0].value, clock[1].value,
                            clock[2].value, SLICE_ARGUMENTS(rest)) < size;
}

static bool read_bare_number(moment *out, int64_t value, size_t digits)
{
    if (value >= EARLIEST_SERIAL_DAY && value <= LATEST_SERIAL_DAY) {
        *out = moment_make((value - SERIAL_DAY_OF_1970) * SECONDS_PER_DAY, MOMENT_DATE);
        return true;
    }
    if (digits == COMPACT_DATE_DIGITS)
        return moment_from_date(out, (int)(value / 10000), (int)(value / 100 % 100),
                                (int)(value % 100));
    if (digits != EPOCH_SECONDS_DIGITS && digits != EPOCH_MILLISECONDS_DIGITS)
        return false;
    *out = moment_make(digits == EPOCH_MILLISECONDS_DIGITS ? value / 1000 : value, MOMENT_INSTANT);
    return true;
}

/* A spreadsheet's time of day is a fraction of its day number. */
static bool read_serial_time(moment *out, slice text)
{
    size_t mark = find_either(text, 0, '.', ',');
    int64_t fraction = 0;
    int64_t day;

    if (!slice_to_integer(&day, slice_first(text, mark)) || day < EARLIEST_SERIAL_DAY ||
        day > LATEST_SERIAL_DAY)
        return false;
    for (size_t at = mark + 1, unit = SERIAL_FRACTIONS / 10; at < text.length; at++, unit /= 10) {
        if (!ascii_is_digit(text.data[at]))
            return false;
        fraction += (text.data[at] - '0') * (int64_t)unit;
    }
    *out = moment_make((day - SERIAL_DAY_OF_1970) * SECONDS_PER_DAY +
                           (fraction * SECONDS_PER_DAY + SERIAL_FRACTIONS / 2) / SERIAL_FRACTIONS,
                       fraction > 0 ? MOMENT_LOCAL : MOMENT_DATE);
    return true;
}

bool date_read(moment *out, notation_clue *clue, slice text, notation assumed)
{
    char iso[ISO_TEXT_SIZE];
    calendar_day found;
    int64_t value;

    *clue = (notation_clue){0};
    if (moment_parse(out, text))
        return true;
    if (slice_to_integer(&value, text))
        return value > 0 && read_bare_number(out, value, text.length);
    if (read_serial_time(out, text))
        return true;
    if (!take_day(&found, clue, &text, assumed))
        return false;

    size_t length =
        (size_t)snprintf(iso, sizeof iso, "%04d-%02d-%02d", found.year, found.month, found.day);

    skip_bytes(&text, " ,.T");
    if (text.length > 0 && !write_time(iso + length, sizeof iso - length, text))
        return false;
    return moment_parse(out, slice_of(iso));
}

bool date_split_period(slice *start, slice *end, slice period)
{
    size_t slashes = 0;
    size_t at = find_byte(period, 0, '/');

    for (size_t i = 0; i < period.length; i++)
        slashes += period.data[i] == '/';
    if (slashes % 2 == 0)
        return false;
    /* A date has no slashes or two, so the one between the dates is the first or the third. */
    if (slashes > 1 && at > 0 && at <= YEAR_DIGITS)
        at = find_byte(period, find_byte(period, at + 1, '/') + 1, '/');
    *start = slice_trim(slice_first(period, at));
    *end = slice_trim(slice_after(period, at + 1));
    return true;
}
