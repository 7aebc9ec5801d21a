#include "query/matcher.h"
#include "unit.h"

static const slice categories[] = {{"TV > LED", 8}};
static const attribute attributes[] = {
    {{"color", 5}, {"Red", 3}, false},
    {{"size", 4}, {"42.0", 4}, false},
    {{"size", 4}, {"XL", 2}, false},
};

static bool takes(const char *text)
{
    offer item = OFFER_EMPTY;
    matcher tester = {0};
    arena pool = {0};
    filter parsed;
    error err;

    item.id = SLICE("A1");
    item.categories = (slice_list){categories, COUNT_OF(categories)};
    item.attributes = attributes;
    item.attribute_count = COUNT_OF(attributes);
    assert_int_equal(filter_parse_in(&parsed, slice_of(text), &(field_schema){0}, &pool, &err),
                     STATUS_OK);

    bool taken = matcher_takes(&tester, &parsed, &item, (offer_prices){75000, 100000});

    matcher_free(&tester);
    arena_free(&pool);
    return taken;
}

TEST(the_matcher_takes_what_a_filter_describes)
{
    const char *taken[] = {
        "",
        "color = RED",
        "size = 42",
        "size >= 42 AND size = xl",
        "category = tv",
        "brand != Sony",
        "price = 7.5",
        "discount_percent = 25",
        "price IN [9, 7.50, 1]",
        "id = a1 OR NOT (color = blue OR brand EXISTS)",
        "id = x AND id = y OR id = A1",
    };
    const char *refused[] = {
        "id = a1",
        "size = \"42\"",
        "size > 42",
        "category = LED",
        "category = \"TV > L\"",
        "price < 7.5",
        "price = 7.50001",
        "color IN []",
        "NOT color EXISTS",
        "id = x AND (id = y OR id = A1)",
    };

    for (size_t i = 0; i < COUNT_OF(taken); i++) {
        if (!takes(taken[i]))
            fail_msg("not taken: %s", taken[i]);
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        if (takes(refused[i]))
            fail_msg("taken: %s", refused[i]);
    }
}

/* Under the sanitizers, this also shows that nothing is read past the text's end. */
TEST(any_text_parses_or_names_a_place)
{
    const char *pieces[] = {"a",  "price", " ", " AND ", " OR ",    "NOT ", " IN ", "=",
                            "<",  "(",     ")", "[",     "]",       ",",    "\"",   "'",
                            "\\", "1",     "-", "é",     " EXISTS", "\xff"};
    uint64_t seed = 1;
    size_t parsed_count = 0;

    for (int round = 0; round < 20000; round++) {
        buffer text = {0};
        arena pool = {0};
        filter parsed;
        error err;

        for (size_t i = 1 + random_below(&seed, 7); i > 0; i--)
            buffer_append_string(&text, pieces[random_below(&seed, COUNT_OF(pieces))]);
        text.data = memory_resize(text.data, text.length, 1);
        if (filter_parse_in(&parsed, buffer_slice(&text), &(field_schema){0}, &pool, &err) ==
            STATUS_OK)
            parsed_count++;
        else
            assert_true(slice_starts_with(slice_of(err.message), SLICE("filter, at ")));
        arena_free(&pool);
        buffer_free(&text);
    }
    assert_true(parsed_count > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_matcher_takes_what_a_filter_describes),
        cmocka_unit_test(any_text_parses_or_names_a_place),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
