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

/* Times are in order, so most are in the same stretch as the one before. */
static void code_times(uint32_t *out, bucket_codes *codes, const fine_moment *times, size_t count)
{
    calendar stretches = codes->wanted->stretches;
    fine_moment from = 0;
    fine_moment until = 0;
    uint32_t code = 0;

    for (size_t i = 1; i <= count; i++) {
        moment_kind kind = moment_kind_of(times[i]);
        int64_t end;

        if (kind == MOMENT_INSTANT && times[i] >= from && times[i] < until) {
            out[i] = code;
        } else if (kind == MOMENT_INSTANT) {
            code = code_of_number(codes,
                                  calendar_find(&end, stretches, fine_moment_seconds(times[i])));
            from = times[i];
            until = moment_make(end * MICROSECONDS_PER_SECOND, MOMENT_NONE);
            out[i] = code;
        } else if (kind != MOMENT_NONE) {
            out[i] =
                code_of_number(codes, calendar_find_wall(stretches, fine_moment_seconds(times[i])));
        } else {
            out[i] = CODE_UNPLACED;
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
static void code_numbers(uint32_t *out, bucket_codes *codes, const decimal *numbers, size_t count)
{
    while (bucket_codes_count(codes) <= codes->wanted->edge_count + 1)
        code_of_number(codes, (int64_t)bucket_codes_count(codes) - 1);
    for (size_t i = 1; i <= count; i++) {
        if (is_number(numbers[i]))
            out[i] = (uint32_t)edges_passed(codes->wanted, numbers[i]) + 1;
        else if (numbers[i] == NUMBER_ABSENT)
            out[i] = 0;
        else
            out[i] = numbers[i] == NUMBER_TOO_LONG ? CODE_UNKNOWN : CODE_UNPLACED;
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

status bucket_codes_assign(bucket_codes *codes, value_rows *rows, const search *self, arena *pool,
                           error *err)
{
    grouping_kind kind = codes->wanted->kind;
    uint32_t *table = ARENA_ARRAY(pool, uint32_t, rows->value_count + 1);
    uint32_t *values = rows->values;

    if (kind == GROUP_BY_CALENDAR)
        code_times(table, codes, decoded_times(self->segment, &rows->source, pool),
                   rows->value_count);
    else if (kind == GROUP_BY_RANGE)
        code_numbers(table, codes, value_rows_numbers(rows, self, pool), rows->value_count);
    else
        memset(table, UINT8_MAX, (rows->value_count + 1) * sizeof *table);
    table[0] = 0;
    for (size_t i = 0, count = rows->rows.count; i < count; i++) {
        uint32_t value = values[i];

        if ((values[i] = table[value]) < CODE_UNPLACED)
            continue;
        if (values[i] == CODE_UNPLACED) {
            codes->unplaced++;
            values[i] = 0;
        } else if (kind == GROUP_BY_VALUE) {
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
