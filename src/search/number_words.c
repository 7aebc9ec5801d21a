#include "search/number_words.h"

#include "search/query_text.h"

/* What is left of a score. */
#define OTHER_WRITING 0.9F
#define UNSURE_WRITING 0.6F

enum { MOST_DIGITS = 3, LONGEST_NUMBER_WORD = 7 };

static void add_text(query_word *word, reading *within, const char *text, float weight)
{
    query_word_add(word, query_text_choice(within, slice_of(text), weight, "other_form"),
                   &within->desk->pool);
}

/* NULL unless the word is a number's name. */
static const char *number_named(reading *within, slice plain)
{
    const grammar *rules = analyzer_grammar(reading_analyzer(within));
    const char *name;

    for (size_t number = 1; (name = grammar_number_word(rules, number)) != NULL; number++) {
        if (plain.data[0] == name[0] && slice_is(plain, name))
            return arena_printf(&within->desk->pool, "%zu", number);
    }
    return grammar_fraction(rules, plain);
}

/* It counts the word after it, which may be its unit. */
static void add_digits(query_word *word, reading *within)
{
    arena *pool = &within->desk->pool;
    const char *number = number_named(within, word->plain);

    if (number == NULL)
        return;

    const char *both = arena_printf(pool, "%s %.*s", number, SLICE_ARGUMENTS(word[1].asked.typed));
    text_choice measured = query_text_choice(within, slice_of(both), OTHER_WRITING, "other_form");

    if (measured.terms.count == 1) {
        query_word_add(&word[0], measured, pool);
        query_word_add(&word[1], measured, pool);
    } else {
        add_text(word, within, number, OTHER_WRITING);
    }
}

static void add_name(query_word *word, reading *within, size_t number, slice rest)
{
    const char *name = grammar_number_word(analyzer_grammar(reading_analyzer(within)), number);

    if (name != NULL)
        add_text(word, within,
                 arena_printf(&within->desk->pool, "%s %.*s", name, SLICE_ARGUMENTS(rest)),
                 UNSURE_WRITING);
}

/* Where offers have `4K`, it is not 4,000 of anything. */
static void add_thousands(query_word *word, reading *within, size_t number)
{
    if (number >= 10 || reading_count_term(within, word->terms.items[0]) == 0)
        add_text(word, within, arena_printf(&within->desk->pool, "%zu000", number), UNSURE_WRITING);
}

static void add_for_digits(query_word *word, reading *within, bool counts_next)
{
    slice rest = word->asked.typed;
    size_t number = 0;

    for (size_t i = 0; i < MOST_DIGITS && rest.length > 0 && ascii_is_digit(rest.data[0]); i++) {
        number = number * 10 + (size_t)(rest.data[0] - '0');
        rest = slice_after(rest, 1);
    }
    if (number == 0)
        return;
    if (slice_is_ignoring_case(rest, "k"))
        add_thousands(word, within, number);
    else if (rest.length == 0 ? counts_next
                              : rest.length > 1 && (rest.data[0] == ' ' || rest.data[0] == '-') &&
                                    ascii_is_letter(rest.data[1]))
        add_name(word, within, number, rest);
}

void number_words_add(query_words *words, reading *within)
{
    for (size_t i = 0; i < words->count; i++) {
        query_word *word = &words->items[i];
        bool counts_next = i + 1 < words->count && word[1].plain.length > 0;

        if (word->plain.length == 0)
            add_for_digits(word, within, counts_next && word->kind == WORD_CODE);
        else if (counts_next && word->plain.length <= LONGEST_NUMBER_WORD)
            add_digits(word, within);
    }
}
