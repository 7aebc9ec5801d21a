#include "base/spelling.h"
#include "base/string_sort.h"
#include "base/string_table.h"
#include "unit.h"

enum { STRINGS = 3000, LONGEST = 24 };

TEST(splitting_keeps_empty_parts_inside)
{
    buffer out = {0};

    for (slice part, rest = SLICE(",a,, b ,"); slice_split(&part, &rest, ',');)
        buffer_printf(&out, "[%.*s]", SLICE_ARGUMENTS(slice_trim(part)));
    assert_written(&out, "[][a][][b]");
    buffer_free(&out);
}

TEST(slices_compare_as_unsigned_bytes)
{
    assert_true(slice_compare(SLICE("z"), SLICE("é")) < 0);
    assert_true(slice_compare(SLICE("a\0"), SLICE("a")) > 0);
    assert_int_equal(slice_compare((slice){0}, SLICE("")), 0);
    assert_true(slice_is_ignoring_case(SLICE("Price"), "pRICE"));
    assert_false(slice_ends_with(SLICE("gz"), SLICE(".gz")));
}

TEST(integers_are_whole_and_in_range)
{
    const char *wrong[] = {"", "-", "+1", " 1", "1.0", "1e3", "9223372036854775808"};
    int64_t value;

    assert_true(slice_to_integer(&value, SLICE("-0042")));
    assert_int_equal(value, -42);
    assert_true(slice_to_integer(&value, SLICE("9223372036854775807")));
    assert_int_equal(value, INT64_MAX);
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(slice_to_integer(&value, slice_of(wrong[i])));
}

TEST(an_excerpt_ends_between_characters)
{
    buffer text = {0};

    buffer_append_byte(&text, 'a');
    for (int i = 0; i < 100; i++)
        buffer_append_string(&text, "€");

    size_t length = slice_excerpt(buffer_slice(&text)).length;

    assert_in_range(length, 20, 100);
    assert_int_equal((length - 1) % strlen("€"), 0);
    buffer_free(&text);
}

static slice guess_for(const char *typed)
{
    spelling_guess guess = {.typed = slice_of(typed)};

    for (slice name, rest = SLICE("q filter facets facet_limit"); slice_split(&name, &rest, ' ');)
        spelling_consider(&guess, name);
    return guess.best;
}

TEST(only_close_names_are_suggested)
{
    assert_slice(guess_for("fitler"), "filter");
    assert_slice(guess_for("FACET"), "facets");
    assert_slice(guess_for("facetlimits"), "facet_limit");
    assert_slice(guess_for("afcet_limti"), "facet_limit");
    assert_slice(guess_for("cet_limit"), "facet_limit");
    assert_slice(guess_for("myfacet_limit"), "facet_limit");
    assert_slice(guess_for("et_limit"), "");
    assert_slice(guess_for("x"), "");
    assert_slice(guess_for("colour"), "");
}

/* Few letters, zero among them, and long shared starts: many strings are equal or nearly so. */
static const slice *random_strings(uint64_t seed)
{
    static char bytes[STRINGS][LONGEST];
    static slice strings[STRINGS];
    const char letters[] = {'\0', 'a', 'b', (char)0xFF};

    for (size_t i = 0; i < STRINGS; i++) {
        size_t shared = random_below(&seed, 4) * 6;

        for (size_t at = 0; at < LONGEST; at++)
            bytes[i][at] = letters[at < shared ? 1 : random_below(&seed, sizeof letters)];
        strings[i] = (slice){bytes[i], random_below(&seed, LONGEST + 1)};
    }
    return strings;
}

static slice string_at(const void *strings, uint32_t number)
{
    return ((const slice *)strings)[number];
}

TEST(sorting_is_by_bytes_and_stable)
{
    const size_t counts[] = {0, 1, 2, 48, 49, 500, STRINGS};

    for (size_t seed = 0; seed < COUNT_OF(counts); seed++) {
        const slice *strings = random_strings(seed);
        uint32_t *order = string_sort(counts[seed], string_at, strings);

        for (size_t i = 1; i < counts[seed]; i++) {
            int comparison = slice_compare(strings[order[i - 1]], strings[order[i]]);

            assert_true(order[i] < counts[seed]);
            if (comparison > 0 || (comparison == 0 && order[i - 1] >= order[i]))
                fail_msg("out of order at %zu, with seed %zu", i, seed);
        }
        free(order);
    }
}

TEST(a_table_numbers_strings_as_a_list_would)
{
    string_table table = {0};
    uint32_t found;

    for (uint64_t seed = 0; seed < 2; seed++) {
        const slice *strings = random_strings(seed);
        static slice distinct[STRINGS];
        size_t count = 0;

        for (size_t i = 0; i < STRINGS; i++) {
            size_t number = 0;

            while (number < count && !slice_equals(distinct[number], strings[i]))
                number++;
            assert_int_equal(string_table_find(&found, &table, strings[i]), number < count);
            assert_int_equal(string_table_add(&table, strings[i]), number);
            assert_true(slice_equals(string_table_get(&table, number), strings[i]));
            if (number == count)
                distinct[count++] = strings[i];
        }
        assert_int_equal(string_table_count(&table), count);
        string_table_clear(&table);
    }
    string_table_free(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splitting_keeps_empty_parts_inside),
        cmocka_unit_test(slices_compare_as_unsigned_bytes),
        cmocka_unit_test(integers_are_whole_and_in_range),
        cmocka_unit_test(an_excerpt_ends_between_characters),
        cmocka_unit_test(only_close_names_are_suggested),
        cmocka_unit_test(sorting_is_by_bytes_and_stable),
        cmocka_unit_test(a_table_numbers_strings_as_a_list_would),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
