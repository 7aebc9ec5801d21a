#include "index/value_rows.h"

#include "text/value_key.h"

enum { MOST_ROWS = 16 * 1000 * 1000 };

/* Where the offer's values end, given where they start. */
static size_t end_of_values(const column *values, size_t start, size_t offer_number)
{
    while (start < values->sparse_count && values->sparse_offers[start] == offer_number)
        start++;
    return start;
}

static size_t count_sparse_rows(const group_rows *rows, const column *values)
{
    size_t count = 0;

    for (size_t i = 0, start = 0; i < rows->count && count <= MOST_ROWS; i++) {
        start = column_seek(values, start, rows->offers[i]);

        size_t found = end_of_values(values, start, rows->offers[i]) - start;

        count += MAXIMUM(found, 1);
    }
    return count;
}

static void fill_sparse_rows(value_rows *out, const group_rows *rows)
{
    const column *values = &out->source;

    for (size_t i = 0, start = 0, made = 0; i < rows->count; i++) {
        start = column_seek(values, start, rows->offers[i]);

        size_t end = end_of_values(values, start, rows->offers[i]);

        for (size_t at = start; at == start || at < end; at++) {
            out->rows.offers[made] = rows->offers[i];
            out->rows.groups[made] = rows->groups[i];
            out->values[made++] = at < end ? values->sparse_values[at] + 1 : 0;
        }
    }
}

static status make_sparse_rows(value_rows *out, const group_rows *rows, arena *pool, error *err)
{
    size_t count = count_sparse_rows(rows, &out->source);

    if (count > MOST_ROWS)
        return error_set(err, STATUS_INVALID,
                         "\"%.*s\" has too many values for each offer; group by fewer fields that "
                         "have several",
                         SLICE_ARGUMENTS(slice_excerpt(out->which.name)));
    out->has_repeats = count > rows->count;
    if (out->has_repeats)
        out->rows = (group_rows){ARENA_ARRAY(pool, uint16_t, count),
                                 ARENA_ARRAY(pool, uint32_t, count), count};
    out->values = ARENA_ARRAY(pool, uint32_t, count);
    fill_sparse_rows(out, rows);
    return STATUS_OK;
}

static bool is_price(field which)
{
    return field_type_of(which.id) == FIELD_TYPE_PRICE;
}

column value_source(const search *self, field which)
{
    return is_price(which)
               ? (column){.value_count = (uint32_t)self->segment->count}
               : field_orders_column(self->orders, self->index, self->part_number, which);
}

status value_rows_make(value_rows *out, const group_rows *rows, const search *self, field which,
                       arena *pool, error *err)
{
    *out = (value_rows){*rows, .which = which, .source = value_source(self, which)};
    if (!is_price(which) && out->source.dense == NULL)
        return make_sparse_rows(out, rows, pool, err);

    uint32_t *restrict values = out->values = ARENA_ARRAY(pool, uint32_t, rows->count);
    const uint16_t *dense = out->source.dense;
    const uint16_t *offers = rows->offers;
    size_t count = rows->count;

    if (dense == NULL) {
        for (size_t i = 0; i < count; i++)
            values[i] = offers[i] + 1U;
    } else {
        for (size_t i = 0; i < count; i++)
            values[i] = dense[offers[i]];
    }
    return STATUS_OK;
}

const decimal *value_source_numbers(const column *source, const search *self, field which,
                                    arena *pool)
{
    if (!is_price(which))
        return decoded_numbers(self->segment, source, pool);

    decimal *numbers = ARENA_ARRAY(pool, decimal, source->value_count + 1);

    numbers[0] = NUMBER_ABSENT;
    for (size_t i = 0; i < source->value_count; i++) {
        amount price = price_table_sells(self->prices, i)
                           ? offer_prices_get(price_table_get(self->prices, i), which.id)
                           : AMOUNT_NONE;

        numbers[i + 1] = price == AMOUNT_NONE ? NUMBER_ABSENT : price * (DECIMAL_ONE / AMOUNT_UNIT);
    }
    return numbers;
}

status value_rows_refuse(const value_rows *rows, uint32_t value_plus_one, error *err)
{
    slice spelling = value_entry_spelling(column_entry(&rows->source, value_plus_one - 1));

    return error_set(err, STATUS_INVALID,
                     "%.*s has the value %.*s, and exact results need at most %d digits before the "
                     "point and %d after it; correct it, or leave it out with a filter",
                     SLICE_ARGUMENTS(rows->which.name), SLICE_ARGUMENTS(slice_excerpt(spelling)),
                     DECIMAL_WHOLE_DIGITS, DECIMAL_PLACES);
}

slice value_rows_key(const value_rows *rows, uint32_t value_plus_one, bool is_numeric)
{
    slice entry = column_entry(&rows->source, value_plus_one - 1);
    slice key = value_entry_key(entry);

    if (is_numeric && slice_compare(key, VALUE_KEY_TEXTS) < 0)
        key.length -= value_entry_spelling(entry).length;
    return key;
}
