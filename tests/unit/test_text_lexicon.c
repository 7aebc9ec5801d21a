#include "text/lexicon.h"
#include "unit.h"

enum { WORDS = 600, LONGEST = 7, ROUNDS = 300 };

typedef struct spelled {
    int letters[LONGEST];
    size_t length;
    char text[2 * LONGEST + 1];
} spelled;

/* Few letters, so that words are near each other, and one of them of two bytes. */
static spelled draw(uint64_t *seed)
{
    static const char *const letters[] = {"a", "b", "c", "я"};
    spelled word = {.length = 1 + random_below(seed, LONGEST)};
    char *end = word.text;

    for (size_t i = 0; i < word.length; i++) {
        word.letters[i] = (int)random_below(seed, COUNT_OF(letters));
        end = stpcpy(end, letters[word.letters[i]]);
    }
    return word;
}

/* The textbook's table, with swaps. With `as_prefix`, the least for any start of `known`. */
static int distance(const spelled *typed, const spelled *known, bool as_prefix)
{
    int table[LONGEST + 1][LONGEST + 1];
    int least = LONGEST;

    for (size_t i = 0; i <= typed->length; i++) {
        for (size_t j = 0; j <= known->length; j++) {
            int best = (int)(i + j);

            if (i > 0 && j > 0) {
                best = table[i - 1][j - 1] + (typed->letters[i - 1] != known->letters[j - 1]);
                best = MINIMUM(best, MINIMUM(table[i - 1][j], table[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && typed->letters[i - 1] == known->letters[j - 2] &&
                typed->letters[i - 2] == known->letters[j - 1])
                best = MINIMUM(best, table[i - 2][j - 2] + 1);
            table[i][j] = best;
            if (i == typed->length && (as_prefix ? j > 0 : j == known->length))
                least = MINIMUM(least, best);
        }
    }
    return least;
}

static int edits_found(const lexicon_matches *found, const char *text)
{
    for (size_t i = 0; i < found->count; i++) {
        if (slice_is(found->items[i].word.plain, text))
            return found->items[i].edits;
    }
    return -1;
}

TEST(the_automaton_finds_what_a_scan_does)
{
    static spelled words[WORDS];
    lexicon_builder *builders[] = {lexicon_builder_new(), lexicon_builder_new()};
    buffer entry = {0};
    arena pool = {0};
    uint64_t seed = 1;

    for (size_t i = 0; i < WORDS; i++) {
        words[i] = draw(&seed);
        buffer_clear(&entry);
        lexicon_write_entry(&entry, slice_of(words[i].text), slice_of(words[i].text));
        lexicon_builder_add(builders[i % 2], buffer_slice(&entry), random_below(&seed, 9));
    }

    lexicon *made[] = {lexicon_builder_finish(builders[0]), lexicon_builder_finish(builders[1])};

    for (int round = 0; round < ROUNDS; round++) {
        spelled typed = draw(&seed);
        int edits = round % (LEXICON_MAX_EDITS + 1);
        bool as_prefix = round % 2 == 0;
        lexicon_matches found = lexicon_matches_make(WORDS, &pool);

        lexicon_near(&found, (lexicon_list){{made[0], made[1]}, 2}, slice_of(typed.text), edits,
                     as_prefix);
        for (size_t i = 0; i < WORDS; i++) {
            int expected = distance(&typed, &words[i], as_prefix);

            if (edits_found(&found, words[i].text) != (expected <= edits ? expected : -1))
                fail_msg("round %d: %s is %d from %s", round, typed.text, expected, words[i].text);
        }
        arena_reset(&pool);
    }
    lexicon_release(made[0]);
    lexicon_release(made[1]);
    arena_free(&pool);
    buffer_free(&entry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_automaton_finds_what_a_scan_does)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
