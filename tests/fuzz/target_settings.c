/* What an operator writes: a configuration with its price and search rules, a page, fixed prices or
 * exchange rates. The first line says which. Nothing is applied, so no address in it is called. */
#include "base/yaml_json.h"
#include "navigation/markdown.h"
#include "navigation/page.h"
#include "navigation/page_file.h"
#include "pricing/rates_xml.h"
#include "pricing/rule_book.h"
#include "release/apply.h"
#include "release/fixed_prices.h"
#include "shop.h"
#include "sync/connectors.h"

static void check_round_trip(json_object *document)
{
    buffer written = {0};
    json_object *again;
    error err;

    yaml_write(&written, document);
    fuzz_require_ok(yaml_read(&again, buffer_slice(&written), "written", &err), &err);
    fuzz_require_same(json_text(again), json_text(document), "YAML that was written");
    json_object_put(again);
    buffer_free(&written);
}

static void compile_pricing(json_object *section)
{
    const pricing_inputs inputs = {section, .catalog_currency = currency_parse(SLICE("EUR"))};
    rule_book *book;
    error err = {0};

    if (fuzz_accepts(rule_book_compile(&book, &inputs, &err), &err))
        rule_book_release(book);
}

static void read_configuration(slice text)
{
    json_object *document;
    error err = {0};

    if (!fuzz_accepts(yaml_read(&document, text, "shop.yaml", &err), &err))
        return;
    check_round_trip(document);
    if (fuzz_accepts(apply_check(document, shop_address(), connector_check_source, &err), &err))
        compile_pricing(json_member(document, "pricing"));
    json_object_put(document);
}

static void read_page(slice text)
{
    char *path = fuzz_scratch_path("page.md");
    json_object *given = NULL;
    json_object *page = NULL;
    char *html = NULL;
    error err = {0};

    fuzz_write_file(path, text);
    if (fuzz_accepts(page_file_read(&given, path, NULL, &err), &err) &&
        fuzz_accepts(page_read(&page, given, SLICE("sale"), &err), &err))
        fuzz_accepts(markdown_to_html(&html, json_slice(json_member(page, "body")), &err), &err);
    free(html);
    json_object_put(page);
    json_object_put(given);
    free(path);
}

static void read_fixed_prices(slice text)
{
    const fixed_load_options options = {.upload = text, .author = "fuzz", .is_dry_run = true};
    json_object *report = NULL;
    error err = {0};

    fuzz_accepts(fixed_prices_load(&report, shop_address(), &options, &err), &err);
    json_object_put(report);
}

static void read_rates(slice text)
{
    json_object *rates;
    error err = {0};

    if (fuzz_accepts(rates_xml_read(&rates, text, &err), &err))
        ASSERT(json_member(rates, "rates") != NULL);
    json_object_put(rates);
}

static void run(slice input, arena *pool)
{
    slice kind = fuzz_take_line(&input);

    (void)pool;
    if (slice_is(kind, "configuration"))
        read_configuration(input);
    else if (slice_is(kind, "page"))
        read_page(input);
    else if (slice_is(kind, "fixed prices"))
        read_fixed_prices(input);
    else if (slice_is(kind, "rates"))
        read_rates(input);
}

const fuzz_target fuzz_settings = {"settings", .run = run};
