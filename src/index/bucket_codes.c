#include "index/bucket_codes.h"

#include "base/clock.h"
#include "model/offer.h"
#include "text/value_key.h"

/* In a table by value. Each needs a look at the row that has it. */
#define CODE_UNKNOWN UINT32_MAX
#define CODE_UNPLACED (UINT32_MAX - 1)

static uint32_t code_of_number(bucket_codes *codes, int64_t number)
{
    return string_table_add(&codes->identities, (slice){(const char *)&number, sizeof number}) + 1;
}

/* The first place from `start` on whose time is not before `until`, or `end`. */
static size_t find_time(const fine_moment *times, size_t start, size_t end, fine_moment until)
{
    while (start < end) {
        size_t middle = start + (end - start) / 2;

        if (times[middle] < until)
            start = middle + 1;
        else
            end = middle;
    }
    return start;
}

/* Gives the value its code and, if they are in order, those after it that have the same. Returns
 * the next. */
static size_t code_instants(bucket_codes *codes, decoded_times_list times, size_t value)
{
    int64_t until;
    int64_t start =
        calendar_find(&until, codes->wanted->stretches, fine_moment_seconds(times.items[value]));
    uint32_t code = code_of_number(codes, start);
    size_t end = times.are_rising_instants
                     ? find_time(times.items, value + 1, codes->source.value_count + 1,
                                 moment_make(until * MICROSECONDS_PER_SECOND, MOMENT_NONE))
                     : value + 1;

    for (size_t i = value; i < end; i++)
        codes->by_value[i] = code;
    return end;
}

static void code_times(bucket_codes *codes, decoded_times_list times)
{
    for (size_t value = 1; value <= codes->source.value_count;) {
        fine_moment time = times.items[value];

        if (moment_kind_of(time) == MOMENT_INSTANT) {
            value = code_instants(codes, times, value);
        } else if (time != MOMENT_NONE) {
            codes->by_value[value++] = code_of_number(
                codes, calendar_find_wall(codes->wanted->stretches, fine_moment_seconds(time)));
        } else {
            codes->by_value[value++] = CODE_UNPLACED;
            codes->has_strays = true;
        }
    }
}

static int64_t edges_passed(const grouping *wanted, decimal value)
{
    size_t passed = 0;

    for (size_t end = wanted->edge_count; passed < end;) {
        size_t middle = passed + (end - passed) / 2;

        if (wanted->edges[middle] <= value)
            passed = middle + 1;
        else
            end = middle;
    }
    return (int64_t)passed;
}

/* Ranges are few, so they get their codes at once and in order. */
static void code_numbers(bucket_codes *codes, const decimal *numbers)
{
    while (bucket_codes_count(codes) <= codes->wanted->edge_count + 1)
        code_of_number(codes, (int64_t)bucket_codes_count(codes) - 1);
    for (size_t i = 1; i <= codes->source.value_count; i++) {
        if (is_number(numbers[i])) {
            codes->by_value[i] = (uint32_t)edges_passed(codes->wanted, numbers[i]) + 1;
        } else if (numbers[i] == NUMBER_ABSENT) {
            codes->by_value[i] = 0;
        } else {
            codes->by_value[i] = numbers[i] == NUMBER_TOO_LONG ? CODE_UNKNOWN : CODE_UNPLACED;
            codes->has_strays = true;
        }
    }
}

/* Zero levels are all. */
static slice first_levels(slice path, slice separator, size_t levels)
{
    slice rest = path;

    for (size_t level = 1; level <= levels; level++) {
        const char *found = memmem(rest.data, rest.length, separator.data, separator.length);

        if (found == NULL)
            break;
        if (level == levels)
            return slice_first(path, (size_t)(found - path.data));
        rest = slice_after(path, (size_t)(found - path.data) + separator.length);
    }
    return path;
}

static void note_spelling(bucket_codes *codes, uint32_t code, slice spelling, size_t uses)
{
    uint32_t number = string_table_add(&codes->spellings, spelling);

    if (number == codes->uses.count)
        VECTOR_PUSH(&codes->uses, 0);
    if (code > codes->commonest.count)
        VECTOR_PUSH(&codes->commonest, number);
    codes->uses.items[number] += uses;

    uint32_t *best = &codes->commonest.items[code - 1];
    int order = COMPARE(codes->uses.items[number], codes->uses.items[*best]);

    if (order > 0 ||
        (order == 0 && slice_compare(spelling, string_table_get(&codes->spellings, *best)) < 0))
        *best = number;
}

static uint32_t code_of_value(bucket_codes *codes, const value_rows *rows, uint32_t value_plus_one)
{
    const grouping *wanted = codes->wanted;
    const char level_mark = VALUE_KEY_LEVEL;
    slice key = value_rows_key(rows, value_plus_one, wanted->is_numeric);
    slice spelling = value_entry_spelling(column_entry(&rows->source, value_plus_one - 1));
    uint32_t code =
        1 + string_table_add(&codes->identities,
                             first_levels(key, (slice){&level_mark, 1}, wanted->levels));

    note_spelling(codes, code, first_levels(spelling, SLICE(CATEGORY_SEPARATOR), wanted->levels),
                  column_holders(&rows->source, value_plus_one - 1).count);
    return code;
}

void bucket_codes_enter(bucket_codes *codes, const search *self, arena *pool)
{
    const grouping *wanted = codes->wanted;

    codes->source = value_source(self, wanted->which);
    codes->by_value = ARENA_ARRAY(pool, uint32_t, codes->source.value_count + 1);
    codes->has_strays = false;
    if (wanted->kind == GROUP_BY_CALENDAR)
        code_times(codes, decoded_times(self->segment, &codes->source, pool));
    else if (wanted->kind == GROUP_BY_RANGE)
        code_numbers(codes, value_source_numbers(&codes->source, self, wanted->which, pool));
    else
        memset(codes->by_value, UINT8_MAX, (codes->source.value_count + 1) * sizeof(uint32_t));
    codes->by_value[0] = 0;
}

status bucket_codes_assign(bucket_codes *codes, value_rows *rows, error *err)
{
    uint32_t *table = codes->by_value;
    uint32_t *values = rows->values;

    for (size_t i = 0, count = rows->rows.count; i < count; i++) {
        uint32_t value = values[i];

        if ((values[i] = table[value]) < CODE_UNPLACED)
            continue;
        if (values[i] == CODE_UNPLACED) {
            codes->unplaced++;
            values[i] = 0;
        } else if (codes->wanted->kind == GROUP_BY_VALUE) {
            values[i] = table[value] = code_of_value(codes, rows, value);
        } else {
            return value_rows_refuse(rows, value, err);
        }
    }
    return STATUS_OK;
}

const bucket *bucket_codes_list(const bucket_codes *codes, arena *pool)
{
    size_t count = string_table_count(&codes->identities);
    bucket *all = ARENA_ZEROED(pool, bucket, count);

    for (size_t i = 0; i < count; i++) {
        slice identity = string_table_get(&codes->identities, i);

        if (codes->wanted->kind != GROUP_BY_VALUE) {
            memcpy(&all[i].number, identity.data, sizeof all[i].number);
            continue;
        }
        all[i].key = arena_copy(pool, identity);
        all[i].spelling =
            arena_copy(pool, string_table_get(&codes->spellings, codes->commonest.items[i]));
    }
    return all;
}

void bucket_codes_free(bucket_codes *codes)
{
    string_table_free(&codes->identities);
    string_table_free(&codes->spellings);
    free(codes->uses.items);
    free(codes->commonest.items);
}
