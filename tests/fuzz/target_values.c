/* Single values: money, numbers, dates, schedules, addresses and words. Each line goes to every
 * reader, and what one writes back has to read as the same. */
#include "api/client_address.h"
#include "base/quantity.h"
#include "base/schedule.h"
#include "base/spreadsheet.h"
#include "base/url.h"
#include "base/utf8_text.h"
#include "base/variables.h"
#include "base/zone_rule.h"
#include "feed/availability.h"
#include "feed/csv.h"
#include "feed/date.h"
#include "feed/html.h"
#include "feed/typed_value.h"
#include "fuzz.h"
#include "model/geo_point.h"
#include "model/gtin.h"
#include "store/keys.h"
#include "sync/mysql_address.h"
#include "text/analyzer.h"
#include "text/value_key.h"

enum { NOW = 1811808000 };

static buffer written;

static buffer *fresh(void)
{
    buffer_clear(&written);
    return &written;
}

static const time_zone *berlin(void)
{
    static time_zone *zone;
    error err;

    if (zone == NULL)
        fuzz_require_ok(time_zone_open(&zone, SLICE("Europe/Berlin"), &err), &err);
    return zone;
}

static void check_amount(amount value)
{
    amount again;

    ASSERT(value >= 0 && value < AMOUNT_LIMIT);
    amount_write(fresh(), value, 2);
    ASSERT(amount_parse(&again, buffer_slice(&written)) && again == value);
}

static void check_moment(moment time)
{
    moment again;

    moment_write(fresh(), time);
    ASSERT(moment_parse(&again, buffer_slice(&written)) && again == time);
}

static void read_as_people_write(slice text, notation assumed)
{
    written_price price;
    written_money money;
    decimal number;
    notation_clue clue = {0};
    amount value;
    moment time;

    if (price_read(&price, text, assumed))
        check_amount(price.value);
    if (number_read(&number, text, assumed)) {
        number_write(fresh(), &number);
        json_object_put(fuzz_json(buffer_slice(&written)));
        if (number_to_amount(&value, &number))
            check_amount(value);
    }
    if (typed_money_read(&money, text, assumed) && typed_decimal_write(fresh(), &money.value, 2))
        ASSERT(value_is_number(buffer_slice(&written)));
    if (date_read(&time, &clue, text, assumed))
        check_moment(time);
    if (typed_time_read(fresh(), &clue, text, assumed, berlin()))
        ASSERT(moment_parse(&time, buffer_slice(&written)));
}

static void read_plain_values(slice text)
{
    slice start;
    slice end;
    amount value;
    moment time;
    geo_point place;
    gtin number;
    gtin again;

    if (amount_parse(&value, text))
        check_amount(value);
    if (moment_parse(&time, text))
        check_moment(time);
    if (gtin_parse(&number, text))
        ASSERT(gtin_parse(&again, gtin_slice(&number)));
    if (typed_place_read(fresh(), text))
        ASSERT(geo_point_parse(&place, buffer_slice(&written)));
    if (geo_point_parse(&place, text))
        ASSERT(geo_kilometres_between(place, (geo_point){0, 0}) >= 0);
    if (date_split_period(&start, &end, text))
        ASSERT(start.length + end.length < text.length);
    (void)typed_boolean_read(fresh(), text);
    (void)availability_read(&(availability){0}, text);
}

static void read_settings(slice text)
{
    int64_t seconds;
    int64_t again;
    uint64_t bytes;
    schedule plan;
    zone_rule rule;
    error err = {0};

    if (duration_parse(&seconds, text)) {
        duration_write(fresh(), seconds);
        ASSERT(duration_parse(&again, buffer_slice(&written)) && again == seconds);
    }
    if (size_parse(&bytes, text))
        size_write(fresh(), bytes);
    if (fuzz_accepts(schedule_parse(&plan, text, &err), &err)) {
        int64_t due = schedule_next(&plan, berlin(), NOW);

        ASSERT(due > NOW && schedule_next(&plan, berlin(), due - 1) == due);
    }
    if (zone_rule_parse(&rule, text)) {
        int32_t offset = zone_rule_offset(&rule, NOW, SCALE_WALL);

        ASSERT(offset == rule.standard_offset || offset == rule.summer_offset);
    }
    fuzz_accepts(key_rate_parse(&(key_rate){0}, text, &err), &err);
    fuzz_accepts(variables_check(text, &err), &err);
}

static void read_addresses(slice text, arena *pool)
{
    const char *url = arena_copy(pool, text).data;
    proxy_list proxies = {0};
    error err = {0};

    if (proxy_list_add(&proxies, text))
        ASSERT(proxy_list_has(&proxies, proxies.items[0].start));
    ASSERT(proxy_list_add(&proxies, SLICE("::/1")));
    client_address_write(fresh(), client_address_behind(&proxies, (client_address){0}, text));
    fuzz_accepts(mysql_address_parse(&(mysql_address){0}, url, pool, &err), &err);
    free(url_printable(url));
    free(proxies.items);
}

static void read_words(slice text)
{
    static const char *const languages[] = {"en", "de", "fr", "ru", "tr", "ja", "th"};
    static analyzer *readers[COUNT_OF(languages)];
    size_t which = text.length % COUNT_OF(languages);

    if (readers[which] == NULL)
        readers[which] = analyzer_new(languages[which]);

    token_list tokens = analyzer_split(readers[which], text);

    for (size_t i = 0; i < tokens.count; i++) {
        token_reading read = analyzer_read(readers[which], &tokens.items[i]);

        for (size_t word = 0; word < read.word_count; word++)
            ASSERT(utf8_is_text(read.words[word].term));
        for (size_t alias = 0; alias < read.alias_count; alias++)
            ASSERT(utf8_is_text(read.aliases[alias].term));
    }
}

static void read_text(slice text, arena *pool)
{
    html_write_text(fresh(), text);
    ASSERT(utf8_is_text(buffer_slice(&written)));
    value_key_write(fresh(), FIELD_TYPE_TEXT, text);
    ASSERT(memchr(buffer_slice(&written).data, '\0', written.length) == NULL);
    spreadsheet_write_cell(fresh(), text);

    csv_reader reader = {buffer_slice(&written), ',', .pool = pool};

    if (csv_read_row(&reader))
        fuzz_require_same(without_formula_guard(reader.cells.items[0]), text, "a guarded cell");
    free(reader.cells.items);
    read_words(text);
}

static void run(slice input, arena *pool)
{
    while (input.length > 0) {
        slice text = fuzz_take_line(&input);

        read_plain_values(text);
        read_settings(text);
        read_addresses(text, pool);
        if (!utf8_is_text(text))
            continue; /* feeds and requests refuse it before the rest see it */
        for (notation assumed = 0; assumed < NOTATION_COUNT; assumed++)
            read_as_people_write(text, assumed);
        read_text(text, pool);
    }
}

const fuzz_target fuzz_values = {"values", .run = run};
