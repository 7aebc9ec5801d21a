#include "query/condition.h"

#include "base/clock.h"
#include "model/instant.h"
#include "model/offer.h"
#include "text/value_key.h"

/* Appended to a key, these bound what starts with it. No key holds a zero or, at its end, 0xFF. */
#define PAST_THE_KEY "\x01"
#define PAST_ITS_SUBTREE "\x02"
#define PAST_ALL_ENDINGS "\xff"

static slice extended(slice key, const char *ending, arena *pool)
{
    size_t length = key.length + strlen(ending);
    char *bytes = ARENA_ARRAY(pool, char, length);

    memcpy(bytes, key.data, key.length);
    memcpy(bytes + key.length, ending, length - key.length);
    return (slice){bytes, length};
}

/* `equal` holds the values that equal the literal, and `all` those that can be compared with it. */
static key_range beside(comparison how, key_range equal, key_range all)
{
    switch (how) {
    case COMPARISON_LESS:
        return (key_range){all.low, equal.low};
    case COMPARISON_AT_MOST:
        return (key_range){all.low, equal.high};
    case COMPARISON_MORE:
        return (key_range){equal.high, all.high};
    case COMPARISON_AT_LEAST:
        return (key_range){equal.low, all.high};
    default:
        return equal;
    }
}

static key_range starting_with(const buffer *key, const char *bound, arena *pool)
{
    slice high = extended(buffer_slice(key), bound, pool);

    return (key_range){slice_first(high, key->length), high};
}

static status needs_number(field which, slice typed, error *err)
{
    return error_set(err, STATUS_INVALID,
                     "%.*s cannot be compared with \"%.*s\"; write a number such as 19.99",
                     SLICE_ARGUMENTS(which.name), SLICE_ARGUMENTS(slice_excerpt(typed)));
}

static status read_time(moment *out, slice typed, error *err)
{
    if (moment_parse(out, typed))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "\"%.*s\" is not a time; write it like \"2027-06-01\" or "
                     "\"2027-06-01T13:00:00Z\"",
                     SLICE_ARGUMENTS(slice_excerpt(typed)));
}

/* A date stands for its whole day. */
static status time_range(key_range *out, comparison how, slice typed, buffer *key, arena *pool,
                         error *err)
{
    moment time;

    if (read_time(&time, typed, err) != STATUS_OK)
        return STATUS_INVALID;
    buffer_append(key, VALUE_KEY_TEXTS);
    moment_write(key, time);
    if (moment_kind_of(time) == MOMENT_INSTANT)
        key->length--; /* without its Z, so that a time with no offset counts as UTC */
    *out = beside(how, starting_with(key, PAST_ALL_ENDINGS, pool),
                  (key_range){VALUE_KEY_TEXTS, SLICE(PAST_ALL_ENDINGS)});
    return STATUS_OK;
}

/* `in stock` and `InStock` are `in_stock`. */
static slice availability_spelled(slice typed)
{
    for (availability state = 0; state <= AVAILABILITY_BACKORDER; state++) {
        slice name = availability_name(state);
        size_t matched = 0;
        size_t at = 0;

        for (; at < typed.length; at++) {
            matched += matched < name.length && name.data[matched] == '_';
            if (matched < name.length && ascii_lower(typed.data[at]) == name.data[matched])
                matched++;
            else if (strchr(" _-", typed.data[at]) == NULL)
                break;
        }
        if (at == typed.length && matched == name.length)
            return name;
    }
    return typed;
}

static status compile_key(key_range *out, field which, comparison how, literal value, buffer *key,
                          arena *pool, error *err)
{
    field_type type = field_type_of(which.id);
    slice text = slice_trim(value.text);
    bool is_number = type == FIELD_TYPE_TEXT && value_is_number(text);

    buffer_clear(key);
    if (type == FIELD_TYPE_PRESENCE)
        return error_set(err, STATUS_INVALID, "%.*s can only be tested with EXISTS",
                         SLICE_ARGUMENTS(which.name));
    if (type == FIELD_TYPE_TIME)
        return time_range(out, how, text, key, pool, err);
    if (how != COMPARISON_EQUAL && type != FIELD_TYPE_TEXT)
        return error_set(err, STATUS_INVALID, "%.*s holds no numbers; compare it with =, != or IN",
                         SLICE_ARGUMENTS(which.name));
    if (how != COMPARISON_EQUAL && which.id == FIELD_ATTRIBUTE && moment_parse(&(moment){0}, text))
        return error_set(err, STATUS_INVALID,
                         "%.*s is not known to hold times; declare it as one in catalog.fields",
                         SLICE_ARGUMENTS(which.name));
    if (how != COMPARISON_EQUAL && !is_number)
        return needs_number(which, text, err);
    if (is_number && (how != COMPARISON_EQUAL || !value.is_quoted)) {
        value_key_write_number(key, text);
        *out = beside(how, starting_with(key, PAST_ALL_ENDINGS, pool),
                      (key_range){VALUE_KEY_NUMBERS, VALUE_KEY_TEXTS});
        return STATUS_OK;
    }
    value_key_write(key, type, which.id == FIELD_AVAILABILITY ? availability_spelled(text) : text);
    *out = starting_with(key, type == FIELD_TYPE_CATEGORY ? PAST_ITS_SUBTREE : PAST_THE_KEY, pool);
    return STATUS_OK;
}

/* One beyond the years that can be written is before or after all others. */
static slice instant_key(instant time, buffer *key, arena *pool)
{
    buffer_clear(key);
    if (!instant_write(key, time))
        return time.seconds < 0 ? VALUE_KEY_TEXTS : SLICE(PAST_ALL_ENDINGS);

    slice written = arena_copy(pool, buffer_slice(key));

    buffer_clear(key);
    value_key_write(key, FIELD_TYPE_TEXT, written);
    return arena_copy(pool, buffer_slice(key));
}

/* A date stands for its whole day in the catalog's time zone. */
static status instant_range(key_range *out, comparison how, slice typed, const field_schema *schema,
                            buffer *key, arena *pool, error *err)
{
    const time_zone *zone;
    moment time;

    if (read_time(&time, typed, err) != STATUS_OK ||
        field_schema_zone(&zone, schema, err) != STATUS_OK)
        return STATUS_INVALID;

    moment next_day = moment_make(moment_seconds(time) + SECONDS_PER_DAY, MOMENT_DATE);
    key_range equal = {.low = instant_key(instant_of(time, typed, zone), key, pool)};

    equal.high = moment_kind_of(time) == MOMENT_DATE
                     ? instant_key(instant_of(next_day, typed, zone), key, pool)
                     : extended(equal.low, PAST_THE_KEY, pool);
    *out = beside(how, equal, (key_range){VALUE_KEY_TEXTS, SLICE(PAST_ALL_ENDINGS)});
    return STATUS_OK;
}

/* Makes the literal one that compile_key compares as the type wants. */
static status fit_literal(literal *value, const condition *asked, declared_type type, error *err)
{
    slice text = slice_trim(value->text);
    slice name = asked->which.name;

    if (type == DECLARED_GEO)
        return error_set(err, STATUS_INVALID,
                         "%.*s is a place; test it with EXISTS, or give `near` and `radius`",
                         SLICE_ARGUMENTS(name));
    value->is_quoted = type != DECLARED_MONEY && type != DECLARED_NUMBER;
    if (!value->is_quoted)
        return value_is_number(text) ? STATUS_OK : needs_number(asked->which, text, err);
    if (asked->how != COMPARISON_EQUAL)
        return error_set(err, STATUS_INVALID, "%.*s is declared as %s; compare it with =, != or IN",
                         SLICE_ARGUMENTS(name), declared_type_name(type));
    if (type == DECLARED_TEXT || slice_is_ignoring_case(text, "true") ||
        slice_is_ignoring_case(text, "false"))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "%.*s cannot be \"%.*s\"; write true or false",
                     SLICE_ARGUMENTS(name), SLICE_ARGUMENTS(slice_excerpt(text)));
}

/* The amounts that equal the number. For one between two amounts, `least` is above `most`. */
static amount_range amounts_equal_to(slice number)
{
    bool negative = number.data[0] == '-';
    const char *point = memchr(number.data, '.', number.length);
    size_t kept = point != NULL ? (size_t)(point - number.data) + 1 + AMOUNT_DECIMALS : SIZE_MAX;
    slice dropped = slice_after(number, kept);
    bool is_between = false;
    amount below;

    for (size_t i = 0; i < dropped.length; i++)
        is_between |= dropped.data[i] != '0';
    if (!amount_parse(&below, slice_after(slice_first(number, kept), negative)))
        below = AMOUNT_LIMIT;
    if (negative && (below > 0 || is_between))
        return (amount_range){0, -1};
    return (amount_range){below + is_between, below};
}

static amount_range amounts_beside(comparison how, amount_range equal)
{
    switch (how) {
    case COMPARISON_LESS:
        return (amount_range){0, equal.least - 1};
    case COMPARISON_AT_MOST:
        return (amount_range){0, equal.most};
    case COMPARISON_MORE:
        return (amount_range){equal.most + 1, AMOUNT_LIMIT};
    case COMPARISON_AT_LEAST:
        return (amount_range){equal.least, AMOUNT_LIMIT};
    default:
        return equal;
    }
}

static int compare_ranges(const void *left, const void *right)
{
    return COMPARE(((const amount_range *)left)->least, ((const amount_range *)right)->least);
}

static status compile_amounts(filter *out, field which, comparison how, const literal *literals,
                              size_t count, arena *pool, error *err)
{
    *out = (filter){FILTER_AMOUNTS, 0, which, .amounts = ARENA_ARRAY(pool, amount_range, count)};
    for (size_t i = 0; i < count; i++) {
        slice number = slice_trim(literals[i].text);

        if (!value_is_number(number))
            return needs_number(which, number, err);

        amount_range range = amounts_beside(how, amounts_equal_to(number));

        if (range.least <= range.most)
            out->amounts[out->count++] = range;
    }
    memory_sort(out->amounts, out->count, sizeof(amount_range), compare_ranges);
    return STATUS_OK;
}

static status compile_as(filter *out, const condition *asked, declared_type type,
                         const field_schema *schema, arena *pool, error *err)
{
    field which = asked->which;
    size_t count = asked->count;
    status result = STATUS_OK;
    buffer key = {0};

    if (field_type_of(which.id) == FIELD_TYPE_PRICE)
        return compile_amounts(out, which, asked->how, asked->literals, count, pool, err);
    *out = (filter){FILTER_VALUES, count, which, .keys = ARENA_ARRAY(pool, key_range, count)};
    for (size_t i = 0; result == STATUS_OK && i < count; i++) {
        literal value = asked->literals[i];

        if (type == DECLARED_TIME)
            result = instant_range(&out->keys[i], asked->how, slice_trim(value.text), schema, &key,
                                   pool, err);
        else if (type == DECLARED_NONE ||
                 (result = fit_literal(&value, asked, type, err)) == STATUS_OK)
            result = compile_key(&out->keys[i], which, asked->how, value, &key, pool, err);
    }
    buffer_free(&key);
    return result;
}

status condition_compile(filter *out, const condition *asked, const field_schema *schema,
                         arena *pool, error *err)
{
    const field_schema plain = {0};
    condition of_records = *asked;
    error unused;

    if (schema != NULL)
        return compile_as(out, asked, field_schema_type(schema, asked->which), schema, pool, err);
    of_records.which.id = asked->which.id > FIELD_ID ? FIELD_ATTRIBUTE : asked->which.id;
    if (compile_as(out, &of_records, DECLARED_NONE, &plain, pool, &unused) == STATUS_OK ||
        compile_as(out, &of_records, DECLARED_TIME, &plain, pool, &unused) == STATUS_OK)
        return STATUS_OK;
    return compile_as(out, asked, DECLARED_NONE, &plain, pool, err);
}

status filter_any_of(filter *out, field which, slice_list values, arena *pool, error *err)
{
    literal *literals = ARENA_ARRAY(pool, literal, values.count);

    for (size_t i = 0; i < values.count; i++)
        literals[i] = (literal){values.items[i], true};
    return compile_as(out, &(condition){which, COMPARISON_EQUAL, literals, values.count},
                      DECLARED_NONE, NULL, pool, err);
}

filter filter_exists(field which, arena *pool)
{
    filter node = {FILTER_VALUES, 1, which, .keys = NULL};

    if (field_type_of(which.id) == FIELD_TYPE_PRICE) {
        node.kind = FILTER_AMOUNTS;
        node.amounts = ARENA_NEW(pool, amount_range);
        *node.amounts = (amount_range){0, AMOUNT_LIMIT};
    } else {
        node.keys = ARENA_NEW(pool, key_range);
        *node.keys = (key_range){SLICE(""), SLICE(PAST_ALL_ENDINGS)};
    }
    return node;
}
