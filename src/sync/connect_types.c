#include "sync/connect_types.h"

column_type connect_type_of_schema(json_object *schema)
{
    static const struct {
        const char *name;
        column_type type;
    } known[] = {
        {"org.apache.kafka.connect.data.Date", {COLUMN_DATE, 0}},
        {"org.apache.kafka.connect.data.Time", {COLUMN_TIME, 3}},
        {"org.apache.kafka.connect.data.Timestamp", {COLUMN_TIMESTAMP, 3}},
        {"io.debezium.data.Json", {COLUMN_JSON, 0}},
        {"io.debezium.time.Date", {COLUMN_DATE, 0}},
        {"io.debezium.time.Time", {COLUMN_TIME, 3}},
        {"io.debezium.time.MicroTime", {COLUMN_TIME, 6}},
        {"io.debezium.time.NanoTime", {COLUMN_TIME, 9}},
        {"io.debezium.time.Timestamp", {COLUMN_TIMESTAMP, 3}},
        {"io.debezium.time.MicroTimestamp", {COLUMN_TIMESTAMP, 6}},
        {"io.debezium.time.NanoTimestamp", {COLUMN_TIMESTAMP, 9}},
    };
    slice name = json_slice(json_member(schema, "name"));

    if (slice_is(name, "org.apache.kafka.connect.data.Decimal"))
        return (column_type){COLUMN_DECIMAL,
                             json_member_integer(json_member(schema, "parameters"), "scale")};
    for (size_t i = 0; name.length > 0 && i < COUNT_OF(known); i++) {
        if (slice_is(name, known[i].name))
            return known[i].type;
    }
    return (column_type){0};
}

column_type connect_type_of_setting(slice text)
{
    slice name = {0};
    slice last = {0};
    int64_t digits = -1;

    slice_split(&name, &text, '(');
    name = slice_trim(name);
    text = slice_trim(text);

    bool has_scale = text.length > 0 && memchr(text.data, ',', text.length) != NULL;

    for (slice rest = text; slice_split(&last, &rest, ',');)
        continue;
    if (text.length > 0 &&
        (!slice_ends_with(last, SLICE(")")) ||
         !slice_to_integer(&digits, slice_trim(slice_first(last, last.length - 1)))))
        return (column_type){0};

    /* Debezium counts in milliseconds up to three digits, and else in microseconds. */
    int64_t unit = digits >= 0 && digits <= 3 ? 3 : 6;

    if (slice_is_ignoring_case(name, "decimal") || slice_is_ignoring_case(name, "numeric"))
        return (column_type){has_scale ? COLUMN_DECIMAL : COLUMN_PLAIN, digits};
    if (slice_is_ignoring_case(name, "timestamp"))
        return (column_type){COLUMN_TIMESTAMP, unit};
    if (slice_is_ignoring_case(name, "datetime"))
        return (column_type){COLUMN_TIMESTAMP, digits < 0 ? 3 : unit};
    if (slice_is_ignoring_case(name, "date"))
        return (column_type){COLUMN_DATE, 0};
    if (slice_is_ignoring_case(name, "json") || slice_is_ignoring_case(name, "jsonb"))
        return (column_type){COLUMN_JSON, 0};
    return (column_type){0};
}

status connect_check_type(json_object *value, error *err)
{
    if (connect_type_of_setting(json_slice(value)).kind != COLUMN_PLAIN)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "\"%.*s\" is no type that needs decoding; write one such as "
                     "\"decimal(10,2)\", date, timestamp, timestamp(3), datetime or json",
                     SLICE_ARGUMENTS(slice_excerpt(json_slice(value))));
}
