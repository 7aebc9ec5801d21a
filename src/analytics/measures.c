/* The part of aggregate_request.h that reads what to work out for each group. */
#include "analytics/aggregate_request.h"
#include "search/parameter.h"
#include "text/value_key.h"

enum { WHOLE_PERCENT = 100 };

static const struct {
    const char *name;
    result_kind kind;
} plain_measures[] = {
    {"sum", RESULT_SUM},
    {"min", RESULT_LEAST},
    {"max", RESULT_MOST},
    {"mean", RESULT_MEAN},
};

static slice column_name(const aggregate_request *request, slice measure, slice field_name)
{
    return slice_of(arena_printf(&request->within->desk->pool, "%.*s_%.*s",
                                 SLICE_ARGUMENTS(measure), SLICE_ARGUMENTS(field_name)));
}

static status read_distinct(aggregate_request *request, slice typed, error *err)
{
    aggregation *wanted = &request->wanted;
    counted_field read = {0};
    slice name;
    status result = aggregate_request_field(&read.which, &name, request, "distinct", typed, err);

    if (result != STATUS_OK)
        return result;
    if (field_type_of(read.which.id) == FIELD_TYPE_PRICE)
        return parameter_error(err, "distinct",
                               "distinct cannot count %.*s; group by its ranges instead",
                               SLICE_ARGUMENTS(name));

    declared_type type = aggregate_request_type(request, read.which);
    result_column column = {column_name(request, SLICE("distinct"), name), RESULT_DISTINCT,
                            .of = 0};

    read.is_numeric = type == DECLARED_MONEY || type == DECLARED_NUMBER;
    read.is_product =
        !request->within->view->release.schema.is_records && slice_is(name, "product");
    while (column.of < wanted->counted_count &&
           (!field_equals(wanted->counted[column.of].which, read.which) ||
            wanted->counted[column.of].is_product != read.is_product))
        column.of++;
    if (column.of == wanted->counted_count)
        wanted->counted[wanted->counted_count++] = read;
    result = groupings_keep_currencies_apart(request, read.which, "distinct", err);
    return result == STATUS_OK ? aggregate_request_add_column(request, column, "distinct", err)
                               : result;
}

/* Finds or adds the field, and sets the column's `of`, and its name to the field's. */
static status take_summed(result_column *column, aggregate_request *request, const char *parameter,
                          slice typed, error *err)
{
    aggregation *wanted = &request->wanted;
    field which;
    status result = aggregate_request_field(&which, &column->name, request, parameter, typed, err);

    if (result != STATUS_OK)
        return result;

    declared_type type = aggregate_request_type(request, which);
    bool needs_numbers = column->kind == RESULT_SUM || column->kind == RESULT_MEAN;

    if (type != DECLARED_NONE && type != DECLARED_NUMBER && type != DECLARED_MONEY &&
        (type != DECLARED_TIME || needs_numbers))
        return parameter_error(err, parameter, "%s needs numbers, and %.*s has the type %s",
                               parameter, SLICE_ARGUMENTS(column->name), declared_type_name(type));
    for (column->of = 0; column->of < wanted->summed_count; column->of++) {
        if (field_equals(wanted->summed[column->of].which, which))
            return STATUS_OK;
    }
    if (wanted->summed_count == MOST_SUMMED_FIELDS)
        return parameter_error(err, parameter, "one request works on at most %d fields of numbers",
                               MOST_SUMMED_FIELDS);
    wanted->summed[wanted->summed_count++] =
        (summed_field){which, .is_time = type == DECLARED_TIME};
    return groupings_keep_currencies_apart(request, which, parameter, err);
}

static status read_plain(aggregate_request *request, json_object *parameters, const char *measure,
                         result_kind kind, error *err)
{
    slice_list typed = {0};
    status result = parameter_list(&typed, parameters, measure, MOST_SUMMED_FIELDS,
                                   &request->within->desk->pool, err);

    for (size_t i = 0; result == STATUS_OK && i < typed.count; i++) {
        result_column column = {.kind = kind};

        if ((result = take_summed(&column, request, measure, typed.items[i], err)) != STATUS_OK)
            break;
        request->wanted.summed[column.of].wants_ends |= kind == RESULT_LEAST || kind == RESULT_MOST;
        column.name = column_name(request, slice_of(measure), column.name);
        result = aggregate_request_add_column(request, column, measure, err);
    }
    return result;
}

static size_t add_percent(summed_field *summed, decimal percent, arena *pool)
{
    decimal *all = ARENA_ARRAY(pool, decimal, summed->percent_count + 1);

    for (size_t i = 0; i < summed->percent_count; i++)
        all[i] = summed->percents[i];
    all[summed->percent_count] = percent;
    summed->percents = all;
    return summed->percent_count++;
}

static status read_percentile(aggregate_request *request, slice typed, error *err)
{
    result_column column = {.kind = RESULT_PERCENTILE};
    slice number = typed;
    slice name = {0};
    buffer measure = {0};
    decimal percent;

    slice_split(&name, &number, ':');
    number = slice_trim(number);
    if (!value_is_number(number) || !decimal_parse(&percent, number) || percent < 0 ||
        percent > WHOLE_PERCENT * DECIMAL_ONE)
        return parameter_error(err, "percentiles",
                               "\"%.*s\" is no percentile; write FIELD:PERCENT, from 0 to 100, as "
                               "in amount:50,amount:99.9",
                               SLICE_ARGUMENTS(slice_excerpt(typed)));

    status result = take_summed(&column, request, "percentiles", name, err);

    if (result != STATUS_OK)
        return result;
    column.percentile =
        add_percent(&request->wanted.summed[column.of], percent, &request->within->desk->pool);
    buffer_append_byte(&measure, 'p');
    decimal_write(&measure, (decimal_sum){.low = percent}, 0);
    column.name = column_name(request, buffer_slice(&measure), column.name);
    buffer_free(&measure);
    return aggregate_request_add_column(request, column, "percentiles", err);
}

static status read_ratio(aggregate_request *request, json_object *parameters, error *err)
{
    static const char *const names[MOST_COUNTED_FILTERS] = {"numerator", "denominator"};
    status result = STATUS_OK;

    if (json_member(parameters, names[0]) == NULL && json_member(parameters, names[1]) == NULL)
        return STATUS_OK;
    for (size_t i = 0; result == STATUS_OK && i < MOST_COUNTED_FILTERS; i++) {
        const result_column column = {slice_of(names[i]), RESULT_PASSED, .of = i};
        slice text = {0};

        if ((result = parameter_text(&text, parameters, names[i], err)) == STATUS_OK &&
            (result = reading_parse_filter(&request->wanted.filters[i], request->within, text,
                                           names[i], err)) == STATUS_OK)
            result = aggregate_request_add_column(request, column, names[i], err);
    }
    request->wanted.filter_count = MOST_COUNTED_FILTERS;
    if (result != STATUS_OK)
        return result;
    return aggregate_request_add_column(
        request, (result_column){SLICE("ratio"), .kind = RESULT_RATIO}, names[0], err);
}

static status read_each(aggregate_request *request, json_object *parameters, const char *name,
                        size_t most, status (*read)(aggregate_request *, slice, error *),
                        error *err)
{
    slice_list typed = {0};
    status result =
        parameter_list(&typed, parameters, name, most, &request->within->desk->pool, err);

    for (size_t i = 0; result == STATUS_OK && i < typed.count; i++)
        result = read(request, typed.items[i], err);
    return result;
}

status measures_read(aggregate_request *request, json_object *parameters, error *err)
{
    arena *pool = &request->within->desk->pool;
    status result = aggregate_request_add_column(
        request, (result_column){SLICE("count"), .kind = RESULT_COUNT}, "group_by", err);

    request->wanted.summed = ARENA_ARRAY(pool, summed_field, MOST_SUMMED_FIELDS);
    request->wanted.counted = ARENA_ARRAY(pool, counted_field, MOST_COUNTED_FIELDS);
    if (result == STATUS_OK)
        result =
            read_each(request, parameters, "distinct", MOST_COUNTED_FIELDS, read_distinct, err);
    for (size_t i = 0; result == STATUS_OK && i < COUNT_OF(plain_measures); i++)
        result =
            read_plain(request, parameters, plain_measures[i].name, plain_measures[i].kind, err);
    if (result == STATUS_OK)
        result =
            read_each(request, parameters, "percentiles", MOST_PERCENTILES, read_percentile, err);
    return result == STATUS_OK ? read_ratio(request, parameters, err) : result;
}
