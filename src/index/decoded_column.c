#include "index/decoded_column.h"

#include "base/clock.h"
#include "text/value_key.h"

#include <math.h>

typedef enum decoding { AS_NUMBERS, AS_TIMES, AS_POINTS } decoding;

typedef struct decoded_column {
    uint32_t first_value; /* tells the field */
    decoding kind;
    bool are_rising_instants;
    void *items;
    struct decoded_column *next;
} decoded_column;

static decimal number_of(slice entry)
{
    decimal number;

    if (slice_compare(entry, VALUE_KEY_TEXTS) >= 0)
        return NUMBER_UNREADABLE;
    return decimal_parse(&number, value_entry_spelling(entry)) ? number : NUMBER_TOO_LONG;
}

static int64_t microseconds_of(slice time)
{
    enum { TEN = 10 };
    const char *point = memchr(time.data, '.', time.length);
    const char *end = time.data + time.length;
    int64_t found = 0;

    for (int64_t worth = MICROSECONDS_PER_SECOND / TEN;
         point != NULL && ++point < end && ascii_is_digit(*point); worth /= TEN)
        found += (*point - '0') * worth;
    return found;
}

static fine_moment time_of(slice entry)
{
    slice spelling = value_entry_spelling(entry);
    moment time;

    if (!moment_parse(&time, spelling))
        return MOMENT_NONE;
    return moment_make(moment_seconds(time) * MICROSECONDS_PER_SECOND + microseconds_of(spelling),
                       moment_kind_of(time));
}

static int32_t thousandths_of(decimal number)
{
    decimal whole = number / THOUSANDTH;

    return whole > INT32_MIN && whole <= INT32_MAX && whole * THOUSANDTH == number
               ? (int32_t)whole
               : NOT_THOUSANDTHS;
}

/* They follow the numbers, in one block. */
static int32_t *thousandths_after(void *numbers, const column *values)
{
    return (int32_t *)((decimal *)numbers + values->value_count + 1);
}

static void decode_numbers(decimal *out, const column *values)
{
    int32_t *thousandths = thousandths_after(out, values);

    for (uint32_t i = 0; i <= values->value_count; i++) {
        out[i] = i > 0 ? number_of(column_entry(values, i - 1)) : NUMBER_ABSENT;
        thousandths[i] = thousandths_of(out[i]);
    }
}

/* Whether they are all instants, and in order. */
static bool decode_times(fine_moment *out, const column *values)
{
    bool are_rising = true;

    out[0] = MOMENT_NONE;
    for (uint32_t value = 0; value < values->value_count; value++) {
        out[value + 1] = time_of(column_entry(values, value));
        are_rising &= moment_kind_of(out[value + 1]) == MOMENT_INSTANT &&
                      (value == 0 || out[value] <= out[value + 1]);
    }
    return are_rising;
}

static void decode_points(geo_point *out, const column *values)
{
    for (uint32_t i = 0; i <= values->value_count; i++) {
        if (i == 0 || !geo_point_parse(&out[i], value_entry_spelling(column_entry(values, i - 1))))
            out[i] = (geo_point){NAN, NAN};
    }
}

static void decode(decoded_column *out, const column *values)
{
    if (out->kind == AS_TIMES)
        out->are_rising_instants = decode_times(out->items, values);
    else if (out->kind == AS_POINTS)
        decode_points(out->items, values);
    else
        decode_numbers(out->items, values);
}

/* A column that patches made lasts only as long as they do, and has few values. */
static bool is_stored(const segment *offers, const column *values)
{
    return values->serial == offers->columns.serial && values->value_count > 0;
}

static const decoded_column *find_kept(const segment *offers, const column *values, decoding kind)
{
    const decoded_column *kept = segment_unpatched((segment *)offers)->decoded;

    while (kept != NULL && (kept->first_value != values->first_value || kept->kind != kind))
        kept = kept->next;
    return kept;
}

bool decoded_column_is_kept(const segment *offers, const column *values, bool is_time)
{
    return !is_stored(offers, values) ||
           find_kept(offers, values, is_time ? AS_TIMES : AS_NUMBERS) != NULL;
}

static const decoded_column *get(const segment *offers, const column *values, decoding kind,
                                 arena *pool)
{
    static const size_t sizes[] = {sizeof(decimal) + sizeof(int32_t), sizeof(fine_moment),
                                   sizeof(geo_point)};
    size_t size = sizes[kind];
    bool is_to_keep = is_stored(offers, values);
    const decoded_column *kept = is_to_keep ? find_kept(offers, values, kind) : NULL;

    if (kept != NULL)
        return kept;

    decoded_column *made = is_to_keep ? NEW(decoded_column) : ARENA_NEW(pool, decoded_column);

    made->first_value = values->first_value;
    made->kind = kind;
    made->items = is_to_keep ? memory_resize(NULL, values->value_count + 1, size)
                             : arena_allocate(pool, values->value_count + 1, size);
    decode(made, values);

    /* Two threads may both add it, which is cheaper than having every one take a lock. */
    while (is_to_keep && !atomic_compare_exchange_weak(
                             &segment_unpatched((segment *)offers)->decoded, &made->next, made))
        continue;
    return made;
}

const decimal *decoded_numbers(const segment *offers, const column *values, arena *pool)
{
    return get(offers, values, AS_NUMBERS, pool)->items;
}

const int32_t *decoded_thousandths(const segment *offers, const column *values, arena *pool)
{
    return thousandths_after(get(offers, values, AS_NUMBERS, pool)->items, values);
}

decoded_times_list decoded_times(const segment *offers, const column *values, arena *pool)
{
    const decoded_column *found = get(offers, values, AS_TIMES, pool);

    return (decoded_times_list){found->items, found->are_rising_instants};
}

const geo_point *decoded_points(const segment *offers, const column *values, arena *pool)
{
    return get(offers, values, AS_POINTS, pool)->items;
}

void decoded_columns_free(segment *offers)
{
    for (decoded_column *each = offers->decoded, *next; each != NULL; each = next) {
        next = each->next;
        free(each->items);
        free(each);
    }
}
