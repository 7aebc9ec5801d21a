#include "search/query_choices.h"

#include "text/compounds.h"
#include "text/unicode.h"

#include <math.h>

/* What is left of a score. */
#define JOINED 0.8F
#define KIND_OF_IT 0.8F
#define MADE_WITH_IT 0.3F
#define IN_PARTS 0.3F
#define OTHER_MARKS 0.1F
#define UNFINISHED 0.6F

enum { MOST_JOINED_WORDS = 3, MOST_JOINED_IN_CODE = 6, MOST_FORMS = 8, MOST_COMPLETIONS = 32 };

/* The words' terms, without those that start with `covered`. The first stays even so, since it says
 * how common the word is likely to be. */
static slice_list terms_of(const lexicon_matches *found, slice covered, reading *within)
{
    arena *pool = &within->desk->pool;
    slice *terms = ARENA_ARRAY(pool, slice, found->count);
    size_t count = 0;

    for (size_t i = 0; i < found->count; i++) {
        slice term = analyzer_word(reading_analyzer(within), found->items[i].word.form).term;

        if (i == 0 || covered.length == 0 || !slice_starts_with(term, covered))
            terms[count++] = arena_copy(pool, term);
    }
    return (slice_list){terms, count};
}

static void add_compounds(query_word *word, reading *within)
{
    arena *pool = &within->desk->pool;
    analyzer *reader = reading_analyzer(within);
    lexicon_list known = reading_lexicons(within);
    compound_terms found = compounds_with(known, reader, word->plain, word->terms.items[0], pool);
    slice_list parts = compound_split(known, word->plain, pool);
    slice *terms = ARENA_ARRAY(pool, slice, parts.count);

    for (size_t i = 0; i < parts.count; i++)
        terms[i] = arena_copy(pool, analyzer_word(reader, parts.items[i]).term);
    query_word_add(word, (text_choice){CHOICE_ANY, found.kinds, KIND_OF_IT, "compound"}, pool);
    query_word_add(word, (text_choice){CHOICE_ANY, found.others, MADE_WITH_IT, "compound"}, pool);
    query_word_add(word, (text_choice){CHOICE_ALL, {terms, parts.count}, IN_PARTS, "split"}, pool);
}

/* Turkish is stemmed with its marks, so a word without them borrows the catalog's. */
static void add_marked_stems(query_word *word, reading *within)
{
    arena *pool = &within->desk->pool;
    lexicon_matches forms = lexicon_matches_make(MOST_FORMS, pool);

    lexicon_near(&forms, reading_lexicons(within), word->plain, 0, false);
    query_word_add(
        word,
        (text_choice){CHOICE_ANY, terms_of(&forms, SLICE(""), within), OTHER_MARKS, "other_form"},
        pool);
}

void choices_add_language(query_words *words, reading *within)
{
    analyzer *reader = reading_analyzer(within);
    language_habits habits = analyzer_habits(reader);
    arena *pool = &within->desk->pool;

    for (query_word *word = words->items; word < words->items + words->count; word++) {
        if (word->kind == WORD_PLAIN && habits.compounds)
            add_compounds(word, within);
        if (word->kind == WORD_PLAIN && habits.dotless_i)
            add_marked_stems(word, within);

        /* `100L` may be a model as well as a volume. */
        if (word->number.length > 0 && !slice_equals(word->number, word->terms.items[0]))
            query_word_add(word,
                           choice_of_term(CHOICE_ALL, analyzer_word(reader, word->asked.typed).term,
                                          1, "exact", pool),
                           pool);
    }
}

static slice text_between(const query_word *first, const query_word *last)
{
    const char *start = first->asked.typed.data;

    return (slice){start, (size_t)(last->asked.typed.data - start) + last->asked.typed.length};
}

static bool has_digit(const query_word *first, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (first[i].plain.length == 0)
            return true;
    }
    return false;
}

static void join(query_word *first, size_t count, reading *within)
{
    arena *pool = &within->desk->pool;
    slice term = analyzer_join(reading_analyzer(within), text_between(first, first + count - 1));
    float weight = powf(JOINED, 1 / (float)count);

    /* The stem may have lost the last word again. */
    if (term.length == 0 || slice_equals(term, first->terms.items[0]) ||
        unicode_script_kind(term) != SCRIPT_SPACED)
        return;

    text_choice choice = choice_of_term(CHOICE_ALL, term, weight, HOW_JOINED, pool);

    for (size_t i = 0; i < count; i++) {
        choice.weight = first[i].asked.is_thing ? weight / JOINED_THING_GAIN : weight;
        query_word_add(&first[i], choice, pool);
        query_word_add_gtin(&first[i], choice.terms.items[0], pool);
    }
}

void choices_add_joined(query_words *words, reading *within)
{
    for (size_t count = 2; count <= MOST_JOINED_IN_CODE; count++) {
        for (size_t start = 0; start + count <= words->count; start++) {
            if (count <= MOST_JOINED_WORDS || has_digit(&words->items[start], count))
                join(&words->items[start], count, within);
        }
    }
}

bool query_words_end_open(const query_words *words)
{
    return words->count > 0 && !ascii_is_space(words->text.data[words->text.length - 1]);
}

void choices_add_completions(query_words *words, reading *within)
{
    if (!query_words_end_open(words))
        return;

    arena *pool = &within->desk->pool;
    query_word *last = &words->items[words->count - 1];
    lexicon_matches found = lexicon_matches_make(MOST_COMPLETIONS, pool);
    slice start = last->plain;

    if (last->kind == WORD_CODE && last->terms.count == 1)
        query_word_add(
            last, choice_of_term(CHOICE_PREFIX, last->terms.items[0], UNFINISHED, "prefix", pool),
            pool);
    if (start.length == 0)
        start = analyzer_join(reading_analyzer(within), last->asked.typed);
    else
        lexicon_complete(&found, reading_lexicons(within), start);
    if (start.length > 0)
        query_word_add(last, choice_of_term(CHOICE_PREFIX, start, UNFINISHED, "prefix", pool),
                       pool);

    /* A stem may end before the typed letters do. */
    query_word_add(
        last,
        (text_choice){CHOICE_ANY, terms_of(&found, last->plain, within), UNFINISHED, "prefix"},
        pool);
}
