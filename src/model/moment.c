#include "model/moment.h"

#include "base/clock.h"

enum {
    FIRST_YEAR = 1,
    LAST_YEAR = 9999,
    MONTHS = 12,
    DAYS_PER_YEAR = 365,
    DAYS_PER_400_YEARS = 146097,
    DAYS_BEFORE_1970 = 719162,
};

static bool take_byte(slice *rest, const char *allowed)
{
    if (rest->length == 0 || rest->data[0] == '\0' || strchr(allowed, rest->data[0]) == NULL)
        return false;
    *rest = slice_after(*rest, 1);
    return true;
}

static bool take_number(int *out, slice *rest, size_t digits, int largest)
{
    int64_t value;

    if (rest->length < digits || !ascii_is_digit(rest->data[0]) ||
        !slice_to_integer(&value, slice_first(*rest, digits)) || value > largest)
        return false;
    *out = (int)value;
    *rest = slice_after(*rest, digits);
    return true;
}

static bool is_leap(int year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

/* timegm and gmtime take a lock, which every thread of an import would wait for. */
static int64_t days_before_year(int year)
{
    int64_t past = year - 1;

    return past * DAYS_PER_YEAR + past / 4 - past / 100 + past / 400 - DAYS_BEFORE_1970;
}

/* `month` may be 13. */
static int days_before_month(int year, int month)
{
    static const int usual[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};

    return usual[month - 1] + (month > 2 && is_leap(year));
}

bool moment_from_date(moment *out, int year, int month, int day)
{
    if (year < FIRST_YEAR || year > LAST_YEAR || month < 1 || month > MONTHS || day < 1 ||
        day > days_before_month(year, month + 1) - days_before_month(year, month))
        return false;

    int64_t days = days_before_year(year) + days_before_month(year, month) + day - 1;

    *out = moment_make(days * SECONDS_PER_DAY, MOMENT_DATE);
    return true;
}

static bool take_time_of_day(int64_t *out, slice *rest)
{
    int hour;
    int minute;
    int second = 0;

    if (!take_number(&hour, rest, 2, 24) || !take_byte(rest, ":") ||
        !take_number(&minute, rest, 2, 59))
        return false;
    if (take_byte(rest, ":") && !take_number(&second, rest, 2, 60))
        return false;
    if (take_byte(rest, ".,")) {
        while (take_byte(rest, "0123456789")) {
        }
    }
    *out = (int64_t)hour * SECONDS_PER_HOUR + (int64_t)minute * SECONDS_PER_MINUTE + second;
    return *out <= SECONDS_PER_DAY;
}

static bool parse_offset(int64_t *out, slice rest)
{
    int sign = slice_starts_with(rest, SLICE("-")) ? -1 : 1;
    int hours = 0;
    int minutes = 0;

    if (!take_byte(&rest, "Zz")) {
        if (!take_byte(&rest, "+-") || !take_number(&hours, &rest, 2, 23))
            return false;
        if ((take_byte(&rest, ":") || rest.length > 0) && !take_number(&minutes, &rest, 2, 59))
            return false;
    }
    *out = sign * ((int64_t)hours * SECONDS_PER_HOUR + (int64_t)minutes * SECONDS_PER_MINUTE);
    return rest.length == 0;
}

bool moment_parse(moment *out, slice text)
{
    int year;
    int month;
    int day;
    moment date;
    int64_t time_of_day;
    int64_t offset = 0;

    if (!take_number(&year, &text, 4, LAST_YEAR) || !take_byte(&text, "-") ||
        !take_number(&month, &text, 2, 12) || !take_byte(&text, "-") ||
        !take_number(&day, &text, 2, 31) || !moment_from_date(&date, year, month, day))
        return false;
    if (text.length == 0) {
        *out = date;
        return true;
    }
    if (!take_byte(&text, "Tt ") || !take_time_of_day(&time_of_day, &text))
        return false;
    if (text.length > 0 && !parse_offset(&offset, slice_trim(text)))
        return false;
    *out = moment_make(moment_seconds(date) + time_of_day - offset,
                       text.length > 0 ? MOMENT_INSTANT : MOMENT_LOCAL);
    return true;
}

/* The mark, unless it is zero, and then two digits. */
static void write_pair(buffer *out, char mark, int64_t value)
{
    if (mark != '\0')
        buffer_append_byte(out, mark);
    buffer_append_byte(out, (char)('0' + value / 10));
    buffer_append_byte(out, (char)('0' + value % 10));
}

static void write_date(buffer *out, int64_t days)
{
    int year = (int)((days + DAYS_BEFORE_1970) * 400 / DAYS_PER_400_YEARS) + 1;
    int month = MONTHS;

    year += days >= days_before_year(year + 1);
    year -= days < days_before_year(year);
    days = MAXIMUM(days - days_before_year(year), 0);
    while (days < days_before_month(year, month))
        month--;
    if (year < 0 || year > LAST_YEAR) {
        buffer_append_integer(out, year);
    } else {
        write_pair(out, '\0', year / 100);
        write_pair(out, '\0', year % 100);
    }
    write_pair(out, '-', month);
    write_pair(out, '-', days - days_before_month(year, month) + 1);
}

void moment_write(buffer *out, moment time)
{
    int64_t seconds = moment_seconds(time);
    int64_t of_day = (seconds % SECONDS_PER_DAY + SECONDS_PER_DAY) % SECONDS_PER_DAY;

    write_date(out, (seconds - of_day) / SECONDS_PER_DAY);
    if (moment_kind_of(time) != MOMENT_DATE) {
        write_pair(out, 'T', of_day / SECONDS_PER_HOUR);
        write_pair(out, ':', of_day % SECONDS_PER_HOUR / SECONDS_PER_MINUTE);
        write_pair(out, ':', of_day % SECONDS_PER_MINUTE);
    }
    if (moment_kind_of(time) == MOMENT_INSTANT)
        buffer_append_byte(out, 'Z');
}
