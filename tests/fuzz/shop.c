#include "shop.h"

#include "base/yaml_json.h"
#include "events/event_intake.h"
#include "release/apply.h"
#include "release/fixed_prices.h"
#include "release/fold.h"
#include "release/popularity.h"
#include "sync/bulk_write.h"
#include "sync/connectors.h"

/* Enough for bitsets of several words, and for terms that count as common. */
enum { ACME_OFFERS = 150, OUTLET_OFFERS = 6, LEDGER_ROWS = 20 };

static const char shop_settings[] =
    "catalog: {currency: EUR, fields: {weight: number, made: time, place: geo}}\n"
    "pricing:\n"
    "  rates: {base: EUR, values: {JPY: '162.35'}}\n"
    "  channels:\n"
    "    de: {currency: EUR, public: true, time_zone: Europe/Berlin,\n"
    "         ending: {step: '1', remainder: '0.99'}}\n"
    "    jp: {currency: JPY}\n"
    "  rules:\n"
    "    - {id: vat, type: tax, percent: '19', channels: [de]}\n"
    "    - {id: sale, type: discount, percent: '15', channels: [de], match: {brand: [Norr]}}\n"
    "    - {id: ban, type: deny, channels: [jp], match: {category: [Home > Kitchen]}}\n"
    "search:\n"
    "  synonyms: [[mug, cup]]\n"
    "  popular_queries: [red mug]\n"
    "  rules:\n"
    "    - {id: cheap, query: {contains: [cheap]}, remove_words: true, filter: price <= 50}\n"
    "    - {id: lamps, query: [lamp], pin: [acme/A7], boost: {filter: stock > 2, by: 1.5}}\n"
    "api:\n"
    "  versions: {'2025': {rename: {title: name}, nest: {cost: [price, currency]}}}\n";

static const char ledger_settings[] =
    "catalog: {kind: records, time_zone: Europe/Berlin,\n"
    "          fields: {amount: money, created_at: time, items: integer}}\n";

static const char fixed_prices[] = "channel,source,id,price\nde,acme,A3,4.00\njp,acme,A9,500\n";

#define WRITE(op, id, rest) "{\"op\":\"" op "\",\"source\":\"acme\",\"id\":\"" id "\"" rest "}\n"
#define PATCH(id, members) WRITE("patch", id, ",\"offer\":{" members "}")
#define PUT(id, group)                                                                             \
    WRITE("put", id,                                                                               \
          ",\"offer\":{\"title\":\"Red mug\",\"price\":\"3.50 EUR\",\"group_id\":\"" group         \
          "\",\"color\":\"red\",\"category\":\"Home\",\"stock_by_location\":{\"paris\":4}}")

static const char *const folded_writes[] = {
    PUT("N1", "G2"),
    PATCH("A10", "\"price\":\"1.25\",\"stock\":9"),
    PATCH("A11", "\"title\":\"Blue kettle\""),
    PATCH("A12", "\"stock_by_location\":{\"berlin\":7}"),
    WRITE("delete", "A13", ""),
    NULL,
};

static const char *const logged_writes[] = {
    PUT("N2", "G5"),
    PATCH("A20", "\"sale_price\":\"1.00\",\"availability\":\"preorder\""),
    PATCH("A21", "\"brand\":\"Sund\""),
    PATCH("A24", "\"stock_by_location\":{\"berlin\":2}"),
    WRITE("delete", "A23", ",\"version\":3"),
    NULL,
};

static catalog_address address = {.name = "main"};

static void write_offer(buffer *out, int number)
{
    static const char *const things[] = {"mug", "desk lamp 40 W", "kettle 1.5 l", "mug rack"};
    static const char *const colors[] = {"Red", "blue", "Grün", "red", "12"};
    static const char *const brands[] = {"Norr", "Sund", "NORR", ""};
    static const char *const paths[] = {"Home > Kitchen", "Home > Light > Desk", "Garden"};
    int product = number < 90 ? number / 3 : number;
    const char *color = colors[number % COUNT_OF(colors)];

    buffer_printf(out,
                  "{\"id\":\"A%d\",\"group_id\":\"G%d\",\"title\":\"%s %s KX-%d\",\"brand\":\"%s\","
                  "\"description\":\"Made of steel, for the home.\",\"category\":\"%s\","
                  "\"price\":\"%d.50 EUR\",\"stock\":%d,\"color\":\"%s\",\"weight\":\"%d.25\"",
                  number, product, color, things[product % COUNT_OF(things)], product % 9,
                  brands[product % COUNT_OF(brands)], paths[product % COUNT_OF(paths)],
                  number % 70 + 2, number % 5, color, number % 7 - 1);
    if (number % 4 == 0)
        buffer_printf(out,
                      ",\"sale_price\":\"1.99 EUR\",\"sale_ends\":\"2027-06-30\",\"popularity\":%d,"
                      "\"stock_by_location\":{\"berlin\":%d,\"paris\":1},\"tags\":[\"new\",\"%s\"]",
                      number, number * 3, color);
    if (number % 25 == 0)
        buffer_printf(out,
                      ",\"gtin\":\"4006381333931\",\"sku\":\"S%d\",\"related\":[\"A1\"],"
                      "\"made\":\"2026-03-0%dT10:00:00Z\",\"place\":\"52.%d,13.4\",\"cost\":1,"
                      "\"updated_at\":\"2027-01-02T03:04:05Z\",\"link\":\"https://shop.example/\"",
                      number, number / 25 + 1, number);
    buffer_append_string(out, "}\n");
}

static void write_record(buffer *out, int number)
{
    buffer_printf(out,
                  "{\"id\":\"T%d\",\"amount\":\"%d.25 %s\",\"status\":\"%s\",\"items\":%d,"
                  "\"created_at\":\"2027-03-%02dT01:30:00Z\"}\n",
                  number, number * 7 - 20, number % 3 ? "EUR" : "USD",
                  number % 4 ? "paid" : "failed", number % 5, number + 10);
}

static void configure(const catalog_address *where, const char *settings)
{
    apply_options options = {.check_live = connector_check_source, .author = "fuzz"};
    json_object *report;
    error err;

    fuzz_require_ok(yaml_read(&options.document, slice_of(settings), "settings", &err), &err);
    fuzz_require_ok(apply_run(&report, where, &options, &err), &err);
    json_object_put(report);
    json_object_put(options.document);
}

static void import(const catalog_address *where, const char *name, int count,
                   void (*write_row)(buffer *out, int number))
{
    char *path = fuzz_scratch_path(name);
    buffer feed = {0};
    json_object *report;
    error err;

    for (int i = 0; i < count; i++)
        write_row(&feed, i);
    fuzz_write_file(path, buffer_slice(&feed));
    fuzz_require_ok(import_run(&report, where,
                               &(import_options){(const char *[]){path}, .path_count = 1}, &err),
                    &err);
    ASSERT(json_member_integer(listed_item(json_member(report, "sources"), 0), "offers") == count);
    json_object_put(report);
    buffer_free(&feed);
    free(path);
}

static void load_fixed_prices(void)
{
    const fixed_load_options options = {.upload = slice_of(fixed_prices), .author = "fuzz"};
    json_object *report;
    error err;

    fuzz_require_ok(fixed_prices_load(&report, &address, &options, &err), &err);
    json_object_put(report);
}

static void learn_popularity(void)
{
    enum { VISITORS = 4 };
    json_object *events = json_object_new_array();
    json_object *report;
    arena pool = {0};
    error err;

    for (int i = 0; i < VISITORS; i++) {
        const char *said[] = {
            arena_printf(&pool,
                         "{\"id\":\"c%d\",\"visitor\":\"%d\",\"type\":\"click\","
                         "\"offer\":\"acme/A%d\"}",
                         i, i, i * i),
            arena_printf(&pool,
                         "{\"id\":\"s%d\",\"visitor\":\"%d\",\"type\":\"search\","
                         "\"query\":\"red mug rack\",\"results\":2}",
                         i, i),
        };

        for (size_t at = 0; at < COUNT_OF(said); at++)
            json_object_array_add(events, fuzz_json(slice_of(said[at])));
    }
    fuzz_require_ok(events_load(&report, address.data_folder, "main", events, &err), &err);
    json_object_put(report);
    fuzz_require_ok(
        popularity_update(&report, &address, &(popularity_update_options){.limit = 1}, &err), &err);
    ASSERT(json_member_integer(report, "offers") == VISITORS &&
           json_member_integer(report, "queries") == 1);
    json_object_put(report);
    json_object_put(events);
    arena_free(&pool);
}

static void write_changes(const char *const *lines)
{
    search_service *service;
    bulk_write bulk = {0};
    error err;

    fuzz_require_ok(search_service_open(&service, address.data_folder, &err), &err);

    change_writers *writers = change_writers_new(service, address.data_folder, fuzz_complain);
    write_desk *counter = write_desk_new(writers, address.data_folder);

    fuzz_require_ok(write_session_begin(&bulk.session, counter, SLICE("main"), &err), &err);
    for (; *lines != NULL; lines++)
        fuzz_require_ok(bulk_write_lines(&bulk, slice_of(*lines), &err), &err);
    fuzz_require_ok(bulk_write_flush(&bulk, &err), &err);
    ASSERT(bulk.applied == bulk.lines);
    bulk_write_free(&bulk);
    write_desk_free(counter);
    change_writers_free(writers);
    search_service_close(service);
}

static void fold(void)
{
    catalog *target;
    error err;

    fuzz_require_ok(
        catalog_open(&target, address.data_folder, SLICE("main"), CATALOG_EXISTING, &err), &err);
    fuzz_require_ok(fold_run(target, FOLD_CHANGES, &err), &err);
    catalog_close(target);
}

const catalog_address *shop_address(void)
{
    if (address.data_folder != NULL)
        return &address;
    address.data_folder = fuzz_scratch_path("data");

    const catalog_address ledger = {address.data_folder, "ledger"};

    configure(&ledger, ledger_settings);
    import(&ledger, "payments.jsonl", LEDGER_ROWS, write_record);
    configure(&address, shop_settings);
    import(&address, "outlet.jsonl", OUTLET_OFFERS, write_offer);
    import(&address, "acme.jsonl", ACME_OFFERS, write_offer);
    load_fixed_prices();
    learn_popularity();
    write_changes(folded_writes);
    fold();
    write_changes(logged_writes);
    return &address;
}

search_service *shop_service(void)
{
    static search_service *service;
    error err;

    if (service == NULL)
        fuzz_require_ok(search_service_open(&service, shop_address()->data_folder, &err), &err);
    return service;
}
