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
        cmocka_unit_test(words_are_the_same_wherever_a_chunk_ends),
        cmocka_unit_test(keys_order_as_their_values_do),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
