#include "index/number_tally.h"

#include "base/prefetch.h"

enum { WHOLE_PERCENT = 100, ROWS_AHEAD = 48 };

typedef struct running_sum {
    int64_t thousandths;
    uint64_t count;
    decimal_sum rest;
} running_sum;

typedef struct number_ends {
    decimal least;
    decimal most;
} number_ends;

typedef struct number_list {
    VECTOR(decimal) all;
} number_list;

static void make_room(number_tally *tally, size_t group_count)
{
    while (tally->sums.count < group_count) {
        VECTOR_PUSH(&tally->sums, (running_sum){0});
        if (tally->wanted->wants_ends)
            VECTOR_PUSH(&tally->ends, (number_ends){~DECIMAL_LOWEST, DECIMAL_LOWEST});
        if (tally->wanted->percent_count > 0)
            VECTOR_PUSH(&tally->lists, (number_list){0});
    }
}

static const decimal *times_as_numbers(const value_rows *rows, const search *self, arena *pool)
{
    const fine_moment *times = decoded_times(self->segment, &rows->source, pool).items;
    decimal *numbers = ARENA_ARRAY(pool, decimal, rows->source.value_count + 1);

    numbers[0] = NUMBER_ABSENT;
    for (size_t i = 1; i <= rows->source.value_count; i++)
        numbers[i] = times[i] != MOMENT_NONE ? times[i] : NUMBER_UNREADABLE;
    return numbers;
}

/* `thousandths` may be NULL. */
static status add_to_sums(number_tally *tally, const value_rows *rows, const decimal *numbers,
                          const int32_t *thousandths, error *err)
{
    const uint32_t *groups = rows->rows.groups;
    const uint32_t *values = rows->values;
    running_sum *sums = tally->sums.items;

    for (size_t i = 0, count = rows->rows.count; i < count; i++) {
        uint32_t value = values[i];
        running_sum *sum = &sums[groups[i]];
        int64_t total;

        if (thousandths != NULL && thousandths[value] != NOT_THOUSANDTHS &&
            !__builtin_add_overflow(sum->thousandths, thousandths[value], &total)) {
            sum->thousandths = total;
            sum->count++;
            continue;
        }
        prefetch(&numbers[values[MINIMUM(i + ROWS_AHEAD, count - 1)]]);
        if (is_number(numbers[value])) {
            decimal_sum_add(&sum->rest, numbers[value]);
            sum->count++;
        } else if (numbers[value] == NUMBER_TOO_LONG) {
            return value_rows_refuse(rows, value, err);
        } else {
            tally->unsummed += numbers[value] == NUMBER_UNREADABLE;
        }
    }
    return STATUS_OK;
}

/* NULL for times and prices, whose numbers are made for each request. */
static const int32_t *find_thousandths(const number_tally *tally, const value_rows *rows,
                                       const search *self, arena *pool)
{
    if (tally->wanted->is_time || field_type_of(rows->which.id) == FIELD_TYPE_PRICE)
        return NULL;

    const int32_t *found = decoded_thousandths(self->segment, &rows->source, pool);

    /* They come from memory sooner in order than at random. */
    if (rows->rows.count >= rows->source.value_count)
        prefetch_bytes(found, rows->source.value_count * sizeof *found);
    return found;
}

static void add_to_ends(number_tally *tally, const value_rows *rows, const decimal *numbers)
{
    for (size_t i = 0; i < rows->rows.count; i++) {
        number_ends *ends = &tally->ends.items[rows->rows.groups[i]];
        decimal number = numbers[rows->values[i]];

        if (is_number(number))
            *ends = (number_ends){MINIMUM(ends->least, number), MAXIMUM(ends->most, number)};
    }
}

static void add_to_lists(number_tally *tally, const value_rows *rows, const decimal *numbers)
{
    for (size_t i = 0; i < rows->rows.count; i++) {
        if (is_number(numbers[rows->values[i]]))
            VECTOR_PUSH(&tally->lists.items[rows->rows.groups[i]].all, numbers[rows->values[i]]);
    }
}

status number_tally_add(number_tally *tally, const group_rows *rows, size_t group_count,
                        const search *self, arena *pool, error *err)
{
    value_rows valued;
    status result = value_rows_make(&valued, rows, self, tally->wanted->which, pool, err);

    if (result != STATUS_OK)
        return result;

    const decimal *numbers = tally->wanted->is_time
                                 ? times_as_numbers(&valued, self, pool)
                                 : value_source_numbers(&valued.source, self, valued.which, pool);

    make_room(tally, group_count);
    if (tally->wanted->wants_ends)
        add_to_ends(tally, &valued, numbers);
    if (tally->wanted->percent_count > 0)
        add_to_lists(tally, &valued, numbers);
    return add_to_sums(tally, &valued, numbers, find_thousandths(tally, &valued, self, pool), err);
}

static void swap(decimal *left, decimal *right)
{
    decimal was_left = *left;

    *left = *right;
    *right = was_left;
}

/* The number that sorting would put at that place, in linear time. It reorders them. */
static decimal select_number(decimal *numbers, size_t count, size_t place)
{
    /* A fixed choice of pivot would be slow on some orders of the data. */
    uint64_t chance = count;

    for (;;) {
        ASSERT(place < count);
        chance = slice_hash((slice){(const char *)&chance, sizeof chance});

        decimal pivot = numbers[chance % count];
        size_t below = 0;
        size_t above = count;

        for (size_t at = 0; at < above;) {
            if (numbers[at] < pivot)
                swap(&numbers[at++], &numbers[below++]);
            else if (numbers[at] > pivot)
                swap(&numbers[at], &numbers[--above]);
            else
                at++;
        }
        if (place >= below && place < above)
            return pivot;
        if (place < below) {
            count = below;
        } else {
            numbers += above;
            count -= above;
            place -= above;
        }
    }
}

static const decimal *find_percentiles(number_list *list, const summed_field *wanted, arena *pool)
{
    const decimal whole = WHOLE_PERCENT * DECIMAL_ONE;
    decimal *found = ARENA_ARRAY(pool, decimal, wanted->percent_count);

    for (size_t i = 0; i < wanted->percent_count; i++) {
        size_t rank =
            (size_t)((wanted->percents[i] * (decimal)list->all.count + whole - 1) / whole);

        found[i] = select_number(list->all.items, list->all.count, MAXIMUM(rank, 1) - 1);
    }
    return found;
}

number_summary number_tally_finish(number_tally *tally, size_t group, arena *pool)
{
    const running_sum *sum = &tally->sums.items[group];
    number_summary found = {sum->rest, .count = sum->count};

    decimal_sum_add(&found.sum, sum->thousandths * THOUSANDTH);
    if (found.count > 0 && tally->wanted->wants_ends) {
        found.least = tally->ends.items[group].least;
        found.most = tally->ends.items[group].most;
    }
    if (found.count > 0 && tally->wanted->percent_count > 0)
        found.percentiles = find_percentiles(&tally->lists.items[group], tally->wanted, pool);
    return found;
}

void number_tally_free(number_tally *tally)
{
    for (size_t i = 0; i < tally->lists.count; i++)
        free(tally->lists.items[i].all.items);
    free(tally->lists.items);
    free(tally->ends.items);
    free(tally->sums.items);
}
