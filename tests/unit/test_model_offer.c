#include "model/location_stock.h"
#include "model/offer_bytes.h"
#include "model/product.h"
#include "unit.h"

TEST(names_are_lower_case_words)
{
    const char *cases[][2] = {
        {" Screen  Size (in) ", "screen_size_in"}, {"Größe", "größe"}, {"สี", "สี"},
        {"Specs..CPU Model.", "specs.cpu_model"},  {"?", ""},
    };
    buffer out = {0};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        field_write_name(&out, slice_of(cases[i][0]));
        assert_written(&out, cases[i][1]);
    }
    field_write_name_part(&out, SLICE("No. of ports"));
    assert_written(&out, "no_of_ports");
    buffer_free(&out);
}

TEST(built_in_fields_win_a_clash)
{
    for (field_id id = 0; id < FIELD_ATTRIBUTE; id++)
        assert_int_equal(field_resolve(field_builtin(id).name).id, id);
    assert_int_equal(field_resolve(SLICE("category")).id, FIELD_CATEGORIES);
    assert_int_equal(field_resolve(SLICE("attributes.price")).id, FIELD_ATTRIBUTE);
    assert_true(
        field_equals(field_resolve(SLICE("attributes.color")), field_resolve(SLICE("color"))));
}

TEST(costs_and_margins_are_private)
{
    const char *secret[] = {"cost",       "cost_per_item",     "pricing.wholesale",
                            "margin_eur", "purchase_price",    "heureka_cpc",
                            "bid",        "commission_amount", "top_profit_margin"};
    const char *shown[] = {"costume",
                           "shipping_cost",
                           "purchase_limit",
                           "unit_price",
                           "supplier",
                           "print_margin_top",
                           "pickup_options.option.cost",
                           "starting_bid"};

    for (size_t i = 0; i < COUNT_OF(secret); i++)
        assert_true(field_is_private(slice_of(secret[i])));
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        assert_false(field_is_private(slice_of(shown[i])));
}

TEST(category_paths_are_tidied)
{
    buffer out = {0};

    category_write_path(&out, SLICE("> TV>>  LED > "));
    assert_written(&out, "TV > LED");
    buffer_free(&out);
}

static offer shirt(const char *source, const char *id)
{
    offer item = OFFER_EMPTY;

    item.source = slice_of(source);
    item.id = slice_of(id);
    item.title = SLICE("Shirt");
    return item;
}

TEST(values_are_written_as_text)
{
    const attribute attributes[] = {
        {.name = SLICE("color"), .value = SLICE("Red")},
        {.name = SLICE("color"), .value = SLICE("Blue")},
        {.name = SLICE("size"), .value = SLICE("L")},
    };
    const char *cases[][2] = {
        {"color", "Red|Blue"},        {"price", "1980"}, {"sale_price", ""}, {"stock", ""},
        {"availability", "in_stock"},
    };
    offer item = shirt("acme", "1");
    buffer out = {0};

    item.attributes = attributes;
    item.attribute_count = COUNT_OF(attributes);
    item.price = 1980 * AMOUNT_UNIT;
    item.currency = currency_parse(SLICE("JPY"));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        offer_write_values(&out, &item, field_resolve(slice_of(cases[i][0])), SLICE("|"));
        assert_written(&out, cases[i][1]);
    }
    buffer_free(&out);
}

TEST(the_hash_sees_every_field_but_the_source)
{
    const slice text = SLICE("x");
    const attribute named = {.name = text, .value = text};
    const offer different[] = {
        {.price = 0},
        {.id = text},
        {.group_id = text},
        {.title = text},
        {.description = text},
        {.brand = text},
        {.categories = {&text, 1}},
        {.price = 1},
        {.currency = 1},
        {.sale_price = 1},
        {.sale_starts = 1},
        {.sale_ends = 1},
        {.availability = AVAILABILITY_OUT_OF_STOCK},
        {.stock = 1},
        {.locations = text},
        {.sku = text},
        {.gtin = text},
        {.mpn = text},
        {.link = text},
        {.images = {&text, 1}},
        {.related = {&text, 1}},
        {.popularity = text},
        {.updated_at = 1},
        {.attributes = &named, .attribute_count = 1},
    };
    buffer scratch = {0};

    for (size_t i = 0; i < COUNT_OF(different); i++) {
        uint64_t hash = offer_hash(&different[i], &scratch);
        offer moved = different[i];

        moved.source = text;
        assert_int_equal(offer_hash(&moved, &scratch), hash);
        for (size_t other = 0; other < i; other++)
            assert_int_not_equal(offer_hash(&different[other], &scratch), hash);
    }
    buffer_free(&scratch);
}

static bool joins(const char *products_by, const offer *left, const offer *right)
{
    product_grouping grouping;
    buffer scratch = {0};
    error err;

    assert_int_equal(product_grouping_parse(&grouping, slice_of(products_by), &err), STATUS_OK);

    product_key key = product_key_of(left, &grouping, &scratch);
    bool same = product_key_equals(key, product_key_of(right, &grouping, &scratch));

    buffer_free(&scratch);
    return same;
}

TEST(a_group_joins_offers_within_a_source)
{
    offer first = shirt("acme", "1");
    offer second = shirt("acme", "2");

    assert_false(joins("group_id", &first, &second));
    second.group_id = first.id;
    assert_false(joins("group_id", &first, &second));
    first.group_id = second.group_id;
    assert_true(joins("group_id", &first, &second));
    second.source = SLICE("other");
    assert_false(joins("group_id", &first, &second));
}

TEST(a_gtin_joins_merchants_unless_it_is_in_store)
{
    offer first = shirt("acme", "1");
    offer second = shirt("other", "1");

    first.gtin = SLICE("9520000000011");
    second.gtin = SLICE("09520000000011");
    assert_true(joins("gtin, group_id", &first, &second));
    assert_false(joins("group_id", &first, &second));
    first.gtin = second.gtin = SLICE("2000000000015");
    assert_false(joins("gtin, group_id", &first, &second));
}

TEST(a_grouping_needs_fields_that_offers_hold)
{
    const char *wrong[] = {"price", "gtin,,group_id", "a,b,c,d,e,f,g,h,i"};
    product_grouping grouping;
    error err;

    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_int_equal(product_grouping_parse(&grouping, slice_of(wrong[i]), &err),
                         STATUS_INVALID);
}

TEST(a_product_id_reads_back)
{
    const product_key key = {0x0123456789ABCDEF, 0xF0};
    product_key read;
    buffer out = {0};

    product_key_write(&out, key);
    assert_true(product_key_parse(&read, buffer_slice(&out)));
    assert_true(product_key_equals(read, key));
    assert_false(product_key_parse(&read, slice_after(buffer_slice(&out), 1)));
    assert_written(&out, "0123456789abcdef00000000000000f0");
    buffer_free(&out);
}

TEST(stored_stores_end_where_their_names_stop_rising)
{
    const slice sound = SLICE("\0\2gh\2");
    const slice damaged[] = {SLICE("\0\2gh\2\0\1g\2"), SLICE("\0\2gh\2\2\0\2"),
                             SLICE("\0\2gh\2\1\1h\2")};
    location_builder no_patches = {0};

    for (size_t i = 0; i < COUNT_OF(damaged); i++)
        assert_true(slice_equals(location_builder_apply(&no_patches, damaged[i]), sound));
    location_builder_free(&no_patches);
}

TEST(a_stored_price_or_time_out_of_range_is_damage)
{
    const offer items[] = {{.price = AMOUNT_LIMIT - 1},
                           {.price = AMOUNT_LIMIT},
                           {.sale_price = -2},
                           {.sale_ends = INT64_MAX},
                           {.updated_at = INT64_MIN}};
    buffer packed = {0};
    arena pool = {0};
    offer read;

    for (size_t i = 0; i < COUNT_OF(items); i++) {
        buffer_clear(&packed);
        offer_pack(&packed, &items[i]);
        assert_int_equal(offer_unpack(&read, buffer_slice(&packed), &pool), i == 0);
    }
    arena_free(&pool);
    buffer_free(&packed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_lower_case_words),
        cmocka_unit_test(built_in_fields_win_a_clash),
        cmocka_unit_test(costs_and_margins_are_private),
        cmocka_unit_test(category_paths_are_tidied),
        cmocka_unit_test(values_are_written_as_text),
        cmocka_unit_test(the_hash_sees_every_field_but_the_source),
        cmocka_unit_test(a_group_joins_offers_within_a_source),
        cmocka_unit_test(a_gtin_joins_merchants_unless_it_is_in_store),
        cmocka_unit_test(a_grouping_needs_fields_that_offers_hold),
        cmocka_unit_test(a_product_id_reads_back),
        cmocka_unit_test(stored_stores_end_where_their_names_stop_rising),
        cmocka_unit_test(a_stored_price_or_time_out_of_range_is_damage),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
