#include "analytics/result_cells.h"

#include "base/clock.h"

static void write_range(buffer *out, const grouping *wanted, size_t edges_passed)
{
    if (edges_passed > 0)
        decimal_write(out, (decimal_sum){.low = wanted->edges[edges_passed - 1]}, 0);
    buffer_append(out, SLICE(".."));
    if (edges_passed < wanted->edge_count)
        decimal_write(out, (decimal_sum){.low = wanted->edges[edges_passed]}, 0);
}

static void write_bucket(buffer *out, const grouping *wanted, const bucket *found)
{
    if (found == NULL)
        return;
    if (wanted->kind == GROUP_BY_CALENDAR)
        calendar_write(out, wanted->stretches, found->number);
    else if (wanted->kind == GROUP_BY_RANGE)
        write_range(out, wanted, (size_t)found->number);
    else
        buffer_append(out, found->spelling);
}

/* Money has at least its currency's. */
static int usual_places(const aggregate_request *request, field which, const aggregate_group *group)
{
    if (aggregate_request_type(request, which) != DECLARED_MONEY)
        return 0;
    if (which.id != FIELD_ATTRIBUTE)
        return request->within->prices->decimals;

    field of_unit = field_schema_currency(&request->within->view->release.schema, which);

    for (size_t level = 0; level < request->wanted.grouping_count; level++) {
        const bucket *found = group->buckets[level];
        currency unit =
            found != NULL && field_equals(request->wanted.groupings[level].which, of_unit)
                ? currency_parse(found->spelling)
                : CURRENCY_NONE;

        if (unit != CURRENCY_NONE)
            return currency_decimals(unit);
    }
    return 0;
}

static void write_time(buffer *out, fine_moment time)
{
    bool is_instant = moment_kind_of(time) == MOMENT_INSTANT;
    int fraction = (int)(fine_moment_fraction(time));

    moment_write(out, moment_make(fine_moment_seconds(time), moment_kind_of(time)));
    if (fraction == 0)
        return;
    out->length -= is_instant;
    buffer_printf(out, ".%06d", fraction);
    while (out->data[out->length - 1] == '0')
        out->length--;
    if (is_instant)
        buffer_append_byte(out, 'Z');
}

static void write_measure(buffer *out, const aggregate_request *request,
                          const result_column *column, const aggregate_group *group)
{
    const summed_field *wanted = &request->wanted.summed[column->of];
    const number_summary *found = &group->summaries[column->of];
    decimal_sum value = found->sum;

    if (column->kind != RESULT_SUM && found->count == 0)
        return;
    if (column->kind == RESULT_PERCENTILE)
        value = (decimal_sum){.low = found->percentiles[column->percentile]};
    else if (column->kind == RESULT_LEAST || column->kind == RESULT_MOST)
        value = (decimal_sum){.low = column->kind == RESULT_LEAST ? found->least : found->most};
    if (column->kind == RESULT_MEAN)
        decimal_write_quotient(out, value, found->count, (int)request->places);
    else if (wanted->is_time)
        write_time(out, (fine_moment)value.low);
    else
        decimal_write(out, value, usual_places(request, wanted->which, group));
}

void result_cell_write(buffer *out, const aggregate_request *request, const result_column *column,
                       const aggregate_group *group)
{
    switch (column->kind) {
    case RESULT_BUCKET:
        write_bucket(out, &request->wanted.groupings[column->of], group->buckets[column->of]);
        break;
    case RESULT_PRICE_CURRENCY:
        buffer_append_string(out, currency_name(request->within->prices->currency).letters);
        break;
    case RESULT_COUNT:
        buffer_append_integer(out, (int64_t)group->count);
        break;
    case RESULT_DISTINCT:
        buffer_append_integer(out, (int64_t)group->distinct[column->of]);
        break;
    case RESULT_PASSED:
        buffer_append_integer(out, (int64_t)group->passed[column->of]);
        break;
    case RESULT_RATIO:
        if (group->passed[1] > 0)
            decimal_write_quotient(out, (decimal_sum){.low = group->passed[0] * DECIMAL_ONE},
                                   group->passed[1], (int)request->places);
        break;
    default:
        write_measure(out, request, column, group);
    }
}
