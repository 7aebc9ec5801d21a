#include "index/decoded_column.h"

#include "base/clock.h"
#include "text/value_key.h"

#include <math.h>

typedef enum decoding { AS_NUMBERS, AS_TIMES, AS_POINTS } decoding;

typedef struct decoded_column {
    uint32_t first_value; /* tells the field */
    decoding kind;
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

static void decode_points(geo_point *out, const column *values)
{
    for (uint32_t i = 0; i <= values->value_count; i++) {
        if (i == 0 || !geo_point_parse(&out[i], value_entry_spelling(column_entry(values, i - 1))))
            out[i] = (geo_point){NAN, NAN};
    }
}

static void decode(void *out, const column *values, decoding kind)
{
    bool is_time = kind == AS_TIMES;
    fine_moment *times = out;
    decimal *numbers = out;

    if (kind == AS_POINTS) {
        decode_points(out, values);
        return;
    }
    if (is_time)
        times[0] = MOMENT_NONE;
    else
        numbers[0] = NUMBER_ABSENT;
    for (uint32_t value = 0; value < values->value_count; value++) {
        if (is_time)
            times[value + 1] = time_of(column_entry(values, value));
        else
            numbers[value + 1] = number_of(column_entry(values, value));
    }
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

static const void *get(const segment *offers, const column *values, decoding kind, arena *pool)
{
    static const size_t sizes[] = {sizeof(decimal), sizeof(fine_moment), sizeof(geo_point)};
    size_t size = sizes[kind];

    if (!is_stored(offers, values)) {
        void *items = arena_allocate(pool, values->value_count + 1, size);

        decode(items, values, kind);
        return items;
    }

    const decoded_column *kept = find_kept(offers, values, kind);

    if (kept != NULL)
        return kept->items;

    /* Two threads may both add it, which is cheaper than having every one take a lock. */
    decoded_column *made = NEW(decoded_column);

    *made = (decoded_column){values->first_value, kind,
                             memory_resize(NULL, values->value_count + 1, size), NULL};
    decode(made->items, values, kind);
    while (!atomic_compare_exchange_weak(&segment_unpatched((segment *)offers)->decoded,
                                         &made->next, made))
        continue;
    return made->items;
}

const decimal *decoded_numbers(const segment *offers, const column *values, arena *pool)
{
    return get(offers, values, AS_NUMBERS, pool);
}

const fine_moment *decoded_times(const segment *offers, const column *values, arena *pool)
{
    return get(offers, values, AS_TIMES, pool);
}

const geo_point *decoded_points(const segment *offers, const column *values, arena *pool)
{
    return get(offers, values, AS_POINTS, pool);
}

void decoded_columns_free(segment *offers)
{
    for (decoded_column *each = offers->decoded, *next; each != NULL; each = next) {
        next = each->next;
        free(each->items);
        free(each);
    }
}
