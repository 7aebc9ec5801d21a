#include "events/event_input.h"

#include "base/clock.h"
#include "base/utf8_text.h"
#include "search/offer_names.h"
#include "search/parameter.h"
#include "text/unicode.h"

#include <unicode/uchar.h>

enum { LONGEST_NAME = 128, LONGEST_PUBLIC_TEXT = 512, LONGEST_TEXT = 4096 };
enum { MOST_PUBLIC_QUANTITY = 1000, MOST_COUNT = INT32_MAX };
enum { MOST_SECONDS_AHEAD = SECONDS_PER_HOUR, MOST_PUBLIC_AGE = SECONDS_PER_DAY };

/* As seconds this would be the year 5138, and as milliseconds it is 1973. */
#define LEAST_MILLISECONDS INT64_C(100000000000)
enum { MILLISECONDS_PER_SECOND = 1000 };

static const search_parameter members[] = {
    {.name = "id"},       {.name = "type"},   {.name = "time"},     {.name = "visitor"},
    {.name = "channel"},  {.name = "query"},  {.name = "results"},  {.name = "search_id"},
    {.name = "source"},   {.name = "offer"},  {.name = "product"},  {.name = "position"},
    {.name = "quantity"}, {.name = "amount"}, {.name = "currency"}, {0},
};

static status read_text(slice *out, json_object *given, const char *name, size_t longest,
                        error *err)
{
    status result = parameter_text(out, given, name, err);

    if (result != STATUS_OK)
        return result;
    *out = slice_trim(*out);
    if (out->length > longest)
        return parameter_error(err, name, "%s is over %zu bytes; shorten it", name, longest);
    if (!utf8_is_text(*out))
        return parameter_error(err, name, "%s has a zero byte or is not UTF-8; send text", name);
    return STATUS_OK;
}

static status read_texts(event *out, json_object *given, size_t longest, error *err)
{
    const struct {
        const char *name;
        slice *text;
        size_t longest;
    } texts[] = {
        {"id", &out->id, LONGEST_NAME},           {"visitor", &out->visitor, LONGEST_NAME},
        {"channel", &out->channel, LONGEST_NAME}, {"search_id", &out->search_id, LONGEST_NAME},
        {"source", &out->source, LONGEST_NAME},   {"product", &out->product, LONGEST_NAME},
        {"query", &out->query, longest},          {"offer", &out->offer_id, longest},
    };
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < COUNT_OF(texts); i++)
        result = read_text(texts[i].text, given, texts[i].name, texts[i].longest, err);
    if (result == STATUS_OK && out->id.length == 0)
        return parameter_error(err, "id",
                               "id is missing; give each event one of its own, such as a UUID");
    return result;
}

static status read_type(event *out, json_object *given, error *err)
{
    slice typed = json_slice(json_member(given, "type"));

    for (out->type = 0; out->type < EVENT_TYPE_COUNT; out->type++) {
        if (slice_is_ignoring_case(typed, event_type_name(out->type)))
            return STATUS_OK;
    }
    return parameter_error(err, "type",
                           "type is search, view, click, click_out or purchase, not \"%.*s\"",
                           SLICE_ARGUMENTS(slice_excerpt(typed)));
}

static bool parse_time(int64_t *out, slice typed)
{
    slice whole = {0};
    int64_t unused;
    moment time;

    if (moment_parse(&time, typed)) {
        *out = moment_seconds(time);
        return true;
    }
    slice_split(&whole, &typed, '.');
    if (!slice_to_integer(out, whole) || (typed.length > 0 && !slice_to_integer(&unused, typed)))
        return false;
    *out /= *out >= LEAST_MILLISECONDS ? MILLISECONDS_PER_SECOND : 1;
    return true;
}

static status read_time(event *out, const event_reader *reader, json_object *given, error *err)
{
    slice typed = slice_trim(json_slice(json_member(given, "time")));
    int64_t now = reader->within->clock_time;

    out->time = now;
    if (typed.length > 0 && !parse_time(&out->time, typed))
        return parameter_error(err, "time",
                               "time is like 2027-06-01T13:00:00Z, or seconds or milliseconds "
                               "since 1970, not \"%.*s\"",
                               SLICE_ARGUMENTS(slice_excerpt(typed)));
    if (out->time > now + MOST_SECONDS_AHEAD)
        return parameter_error(err, "time",
                               "time is over an hour ahead; give its offset from UTC, or leave it "
                               "out to mean now");
    if (!reader->is_trusted && out->time < now - MOST_PUBLIC_AGE)
        return parameter_error(err, "time",
                               "time is over a day ago; load history with a write key");
    if (out->time < reader->oldest)
        return parameter_error(err, "time",
                               "time is so long ago that the event has expired; raise "
                               "events.retention_days to keep it");
    return STATUS_OK;
}

static status read_count(int64_t *out, json_object *given, const char *name, size_t least,
                         size_t most, error *err)
{
    size_t count = SIZE_MAX;
    status result = parameter_between(&count, given, name, least, most, err);

    *out = count != SIZE_MAX ? (int64_t)count : EVENT_NO_COUNT;
    return result;
}

static status read_money(event *out, json_object *given, currency usual, error *err)
{
    slice typed = slice_trim(json_slice(json_member(given, "amount")));
    slice code = slice_trim(json_slice(json_member(given, "currency")));
    currency unit = code.length > 0 ? currency_parse(code) : usual;

    if (unit == CURRENCY_NONE && code.length + typed.length > 0)
        return parameter_error(err, "currency", "currency is a code such as EUR, not \"%.*s\"",
                               SLICE_ARGUMENTS(slice_excerpt(code)));
    if (typed.length == 0)
        return STATUS_OK;

    bool is_negative = typed.data[0] == '-';

    if (!amount_parse(&out->amount, slice_after(typed, is_negative)))
        return parameter_error(err, "amount",
                               "amount is like \"19.99\", with at most four decimals, "
                               "not \"%.*s\"",
                               SLICE_ARGUMENTS(slice_excerpt(typed)));
    out->is_refund = is_negative && out->amount > 0;
    if (out->is_refund && (out->type != EVENT_PURCHASE || !out->is_trusted))
        return parameter_error(err, "amount",
                               "a negative amount is a refund; send it as a purchase, with a "
                               "write key");
    out->currency = unit;
    return STATUS_OK;
}

static status read_channel_and_money(event *out, const event_reader *reader, json_object *given,
                                     error *err)
{
    const channel *sold_on;

    if (reading_find_channel(&sold_on, reader->within, out->channel, err) != STATUS_OK)
        return STATUS_INVALID;
    out->channel = sold_on->name;
    return read_money(out, given, sold_on->currency, err);
}

static status check_offer_name(event *out, const event_reader *reader, error *err)
{
    offer_name name;

    if (out->source.length == 0 && out->offer_id.length > 0) {
        if (!offer_name_parse(&name, out->offer_id))
            return parameter_error(err, "offer",
                                   "\"%.*s\" names no source; write SOURCE/ID, or give `source`",
                                   SLICE_ARGUMENTS(slice_excerpt(out->offer_id)));
        out->source = name.source;
        out->offer_id = name.id;
    }
    if (out->product.length > 0 && !product_key_parse(&(product_key){0}, out->product))
        return parameter_error(err, "product",
                               "product is a hit's `product`, not \"%.*s\"; name an offer with "
                               "`source` and `offer`",
                               SLICE_ARGUMENTS(slice_excerpt(out->product)));
    if (out->source.length == 0)
        return STATUS_OK;
    if (out->offer_id.length + out->product.length == 0)
        return parameter_error(err, "offer", "source needs `offer`, which is the offer's id");
    if (reader->is_trusted && reader->sources.count > 0 &&
        !slice_list_has(reader->sources, out->source))
        return parameter_error(err, "source", "this key does not open the source %.*s; use another",
                               SLICE_ARGUMENTS(slice_excerpt(out->source)));
    return name_check("source", out->source, err);
}

static slice normalise_query(slice typed, desk *at)
{
    buffer *folded = &at->scratch;

    buffer_clear(folded);
    unicode_fold_case(folded, typed);

    char *made = ARENA_ARRAY(&at->pool, char, folded->length + 1);
    size_t length = 0;
    bool is_after_space = false;

    for (size_t next = 0; next < folded->length;) {
        UChar32 character;

        U8_NEXT_OR_FFFD(folded->data, next, folded->length, character);

        bool is_space = u_isUWhiteSpace(character) || u_charType(character) == U_CONTROL_CHAR;

        if (!is_space && is_after_space && length > 0)
            made[length++] = ' ';
        if (!is_space)
            U8_APPEND_UNSAFE(made, length, character);
        is_after_space = is_space;
    }
    return (slice){made, length};
}

status event_read(event *out, const event_reader *reader, json_object *given, error *err)
{
    size_t longest = reader->is_trusted ? LONGEST_TEXT : LONGEST_PUBLIC_TEXT;
    size_t most_bought = reader->is_trusted ? MOST_COUNT : MOST_PUBLIC_QUANTITY;
    status result;

    *out = EVENT_EMPTY;
    out->is_trusted = reader->is_trusted;
    if (!json_object_is_type(given, json_type_object))
        return error_set(err, STATUS_INVALID,
                         "an event is an object, such as {\"id\": \"e1\", \"type\": \"view\"}");
    if ((result = parameters_check(given, members, err)) != STATUS_OK ||
        (result = read_texts(out, given, longest, err)) != STATUS_OK ||
        (result = read_type(out, given, err)) != STATUS_OK ||
        (result = read_time(out, reader, given, err)) != STATUS_OK ||
        (result = read_count(&out->results, given, "results", 0, MOST_COUNT, err)) != STATUS_OK ||
        (result = read_count(&out->position, given, "position", 0, MOST_COUNT, err)) != STATUS_OK ||
        (result = read_count(&out->quantity, given, "quantity", 1, most_bought, err)) !=
            STATUS_OK ||
        (result = read_channel_and_money(out, reader, given, err)) != STATUS_OK ||
        (result = check_offer_name(out, reader, err)) != STATUS_OK)
        return result;
    out->query = normalise_query(out->query, reader->within->desk);
    return out->offer_id.length + out->product.length > 0 ? event_fill_offer(out, reader, err)
                                                          : STATUS_OK;
}
