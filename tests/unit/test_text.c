#include "text/analyzer.h"
#include "text/value_key.h"
#include "unit.h"

static void assert_terms(const char *language, const char *text, const char *expected)
{
    analyzer *words = analyzer_new(language);
    token_list found = analyzer_split(words, slice_of(text));
    buffer out = {0};

    for (size_t i = 0; i < found.count; i++) {
        token_reading read = analyzer_read(words, &found.items[i]);

        for (size_t at = 0; at < read.word_count; at++) {
            buffer_append_string(&out, out.length > 0 ? " " : "");
            buffer_append(&out, read.words[at].term);
        }
    }
    assert_written(&out, expected);
    buffer_free(&out);
    analyzer_free(words);
}

TEST(text_becomes_folded_stems)
{
    assert_terms("en", "Men's RUNNING shoes, size:10.5", "men run shoe size 10.5");
    assert_terms("en", "Crème—brûlée® ＵＳＢ_c", "creme brule usb c");
    assert_terms("xx", "Shoes", "shoes");
}

TEST(measures_get_one_spelling)
{
    assert_terms("en", "0.750 L, 1,250.50 kg, 007 m, 3/8\" 2-1/16 in.",
                 "750ml 1250500g 7000mm 0.375in 2.0625in");
    assert_terms("de", "6x0,33l 1.000 Stück 2 x 3 m", "6 330ml 1000pcs 2000mm 3000mm");
    assert_terms("en", "24/7 80's 1.2.3 2x or 5 xl", "24 7 80 s 1.2.3 2x or 5 xl");
}

/* Digits, marks and units in any order, for the sanitizers to watch. */
TEST(any_text_can_be_read)
{
    static const char *const bits[] = {
        "0", "1",  "25", "1234567890", ".", ",", "-", "/", " ",  "x", "m", "kg",   "in",
        "'", "\"", "+",  "I",          "İ", "é", "’", "น้", "字", "×", "½", "\xff", "\u0301"};
    static const char *const languages[] = {"en", "de", "tr", "th"};
    uint64_t seed = 3;

    for (size_t language = 0; language < COUNT_OF(languages); language++) {
        analyzer *words = analyzer_new(languages[language]);

        for (int round = 0; round < 5000; round++) {
            buffer text = {0};

            for (size_t i = random_below(&seed, 24); i-- > 0;)
                buffer_append_string(&text, bits[random_below(&seed, COUNT_OF(bits))]);

            token_list found = analyzer_split(words, buffer_slice(&text));
            const char *done = text.data;

            for (size_t i = 0; i < found.count; i++) {
                token_reading read = analyzer_read(words, &found.items[i]);

                for (const token_word *each = read.words; each < read.words + read.word_count;
                     each++) {
                    assert_true(each->term.length > 0 && each->typed.data >= done);
                    done = each->typed.data + each->typed.length;
                }
            }
            assert_true(text.length == 0 || done <= text.data + text.length);
            buffer_free(&text);
        }
        analyzer_free(words);
    }
}

TEST(words_are_the_same_wherever_a_chunk_ends)
{
    buffer text = {0};

    for (int padding = 0; padding < 140; padding++) {
        buffer_clear(&text);
        buffer_printf(&text, "%*s1.5, l'eau a.b né", padding, "");
        assert_terms("xx", buffer_string(&text), "1.5 leau a b ne");
    }
    buffer_free(&text);
}

TEST(keys_order_as_their_values_do)
{
    const char *rising[] = {"-100",
                            "-9.5",
                            "-9",
                            "-0.01",
                            "0",
                            "0.001",
                            "0.1",
                            "0.10",
                            "9",
                            "042",
                            "42",
                            "9007199254740992",
                            "9007199254740993",
                            "+3",
                            "1e3",
                            "Xl"};
    buffer before = {0};
    buffer key = {0};

    for (size_t i = 0; i < COUNT_OF(rising); i++) {
        buffer_clear(&key);
        value_key_write(&key, FIELD_TYPE_TEXT, slice_of(rising[i]));
        if (slice_compare(buffer_slice(&before), buffer_slice(&key)) >= 0)
            fail_msg("%s is out of order", rising[i]);
        buffer_clear(&before);
        buffer_append(&before, buffer_slice(&key));
    }
    buffer_free(&before);
    buffer_free(&key);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_becomes_folded_stems),
        cmocka_unit_test(measures_get_one_spelling),
        cmocka_unit_test(any_text_can_be_read),
        cmocka_unit_test(words_are_the_same_wherever_a_chunk_ends),
        cmocka_unit_test(keys_order_as_their_values_do),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
