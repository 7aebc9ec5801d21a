#include "search/query_text.h"

#include "search/number_words.h"
#include "search/parameter.h"
#include "search/query_choices.h"
#include "search/search_request.h"

#include <math.h>

/* Of the importance that their rarity would give them. */
#define FUNCTION_WORD_SHARE 0.2F
#define HINT_SHARE 0.5F

/* In `"size 6"`, the last mark is not for inches. */
static slice without_quotes(slice text, arena *pool)
{
    char *copy = NULL;

    for (size_t at = 0, opened = SIZE_MAX; at < text.length; at++) {
        if (text.data[at] != '"')
            continue;
        if (opened != SIZE_MAX) {
            copy = copy != NULL ? copy : (char *)arena_copy(pool, text).data;
            copy[opened] = ' ';
            copy[at] = ' ';
            opened = SIZE_MAX;
        } else if (at == 0 || text.data[at - 1] == ' ') {
            opened = at;
        }
    }
    return copy != NULL ? (slice){copy, text.length} : text;
}

static bool is_stop_word(const query_word *word, const text_settings *settings)
{
    uint32_t number;

    return word->terms.count == 1 &&
           string_table_find(&number, &settings->stop_terms, word->terms.items[0]);
}

static bool is_needless(const query_words *words, size_t at, const text_settings *settings)
{
    const query_word *word = &words->items[at];

    /* At the end, `a` is a vitamin and `for` the start of a longer word. */
    return is_stop_word(word, settings) ||
           (word_class_is_function(word->kind) && at + 1 < words->count);
}

static void settle_needs(query_words *words, const text_settings *settings, text_options options)
{
    size_t needed = 0;

    for (size_t i = 0; i < words->count; i++)
        needed += !is_needless(words, i, settings);
    for (size_t i = 0; i < words->count; i++) {
        text_word *asked = &words->items[i].asked;

        asked->need = options.any ? NEED_COUNTED : NEED_REQUIRED;
        if (needed > 0 && is_needless(words, i, settings)) {
            asked->need = NEED_OPTIONAL;
            asked->span = 0;
        }
    }
}

/* At most so many offers have all the terms, and at least so many have one of them. */
static uint64_t estimate(const reading *within, const text_choice *choice)
{
    enum { MOST_LOOKED_UP = 8 };
    uint64_t offers = choice->kind == CHOICE_ALL ? UINT64_MAX : 0;

    for (size_t i = 0;
         choice->kind != CHOICE_GTIN && i < MINIMUM(choice->terms.count, MOST_LOOKED_UP); i++) {
        uint64_t count = reading_count_term(within, choice->terms.items[i]);

        offers = choice->kind == CHOICE_ALL ? MINIMUM(offers, count) : MAXIMUM(offers, count);
    }
    return offers;
}

/* A choice that no offer has is dropped, so that most words are left with one. */
static void look_up(query_word *word, const reading *within)
{
    text_word *asked = &word->asked;
    size_t kept = 0;

    for (size_t i = 0; i < asked->count; i++) {
        uint64_t offers = estimate(within, &asked->choices[i]);

        word->offers = MAXIMUM(word->offers, offers);
        if (offers > 0 || asked->choices[i].kind != CHOICE_ALL)
            asked->choices[kept++] = asked->choices[i];
    }
    asked->count = MAXIMUM(kept, 1);
}

status query_text_read(query_words *out, reading *within, slice text, text_options options,
                       error *err)
{
    const text_settings *settings = &within->view->settings->text;
    arena *pool = &within->desk->pool;

    *out = query_words_read(reading_analyzer(within), without_quotes(text, pool), pool);
    if (out->count > QUERY_MAX_WORDS)
        return parameter_error(err, "q", "q has more than %d words; shorten it", QUERY_MAX_WORDS);
    synonyms_apply(out, &settings->alike, settings->weights.synonym, pool);
    choices_add_language(out, within);
    number_words_add(out, within);
    if (options.may_relax)
        choices_add_joined(out, within);
    if (options.is_prefix)
        choices_add_completions(out, within);
    settle_needs(out, settings, options);
    for (size_t i = 0; i < out->count; i++)
        look_up(&out->items[i], within);
    return STATUS_OK;
}

static float rarity_of(const reading *within, uint64_t offers)
{
    return (float)log(1 + (double)reading_count_offers(within) / ((double)offers + 0.5));
}

static text_word word_of_term(slice typed, slice term, word_need need, arena *pool)
{
    text_choice *choice = ARENA_NEW(pool, text_choice);

    *choice = choice_of_term(CHOICE_ALL, term, 1, "exact", pool);
    return (text_word){typed, choice, 1, .need = need};
}

/* A spelling that hardly any offer has is no reason to rank the others differently. */
static bool is_often_joined(const query_word *word, const reading *within)
{
    enum { ONE_IN = 20 };

    for (size_t i = 0; i < word->asked.count; i++) {
        if (choice_is_joined(&word->asked.choices[i]) &&
            estimate(within, &word->asked.choices[i]) * ONE_IN >= word->offers)
            return true;
    }
    return false;
}

/* Leaves the words that decide what matches, and scores each by its field and rarity alone. */
static void simplify(text_query *asked)
{
    size_t kept = 0;

    for (size_t i = 0; i < asked->count; i++) {
        text_word word = asked->words[i];

        word.span = 0;
        word.is_thing = false;
        if (word.need != NEED_OPTIONAL)
            asked->words[kept++] = word;
    }
    asked->count = kept;
    asked->thing_gain = 0;
}

text_query query_text_ask(const reading *within, const query_words *words)
{
    const text_settings *settings = &within->view->settings->text;
    arena *pool = &within->desk->pool;
    slice typed = slice_trim(words->text);
    text_query asked = {ARENA_ARRAY(pool, text_word, words->count + words->hints.count + 1),
                        .for_missing = MISSING_WORD};
    float total = 0;

    for (size_t i = 0; i < words->count; i++) {
        text_word word = words->items[i].asked;

        if (word.need == NEED_OPTIONAL &&
            (words->items[i].offers == 0 || is_stop_word(&words->items[i], settings)))
            continue;
        word.importance = rarity_of(within, words->items[i].offers) *
                          (word.need == NEED_OPTIONAL ? FUNCTION_WORD_SHARE : 1);
        if (word.is_thing && is_often_joined(&words->items[i], within))
            asked.thing_gain = JOINED_THING_GAIN;
        asked.least |= word.need == NEED_COUNTED;
        asked.words[asked.count++] = word;
    }
    for (size_t i = 0; i < words->hints.count; i++) {
        uint64_t offers = reading_count_term(within, words->hints.items[i]);

        if (offers == 0)
            continue;
        asked.words[asked.count] =
            word_of_term(words->hints.items[i], words->hints.items[i], NEED_OPTIONAL, pool);
        asked.words[asked.count++].importance = rarity_of(within, offers) * HINT_SHARE;
    }
    if (within->is_degraded)
        simplify(&asked);
    for (size_t i = 0; i < asked.count; i++)
        total += asked.words[i].importance;
    for (size_t i = 0; total > 0 && i < asked.count; i++)
        asked.words[i].importance /= total;

    /* No offer has a term with a space, so text without words finds nothing. */
    if (asked.count == 0 && typed.length > 0 && !slice_is(typed, "*"))
        asked.words[asked.count++] = word_of_term(typed, SLICE(" "), NEED_REQUIRED, pool);
    return asked;
}

status query_text_count(uint64_t *out, reading *within, const text_query *asked, bool by_product,
                        error *err)
{
    engine_query query = {*asked, FILTER_EVERYTHING, .by_product = by_product};
    engine_result found = {0};
    status result = reading_search(&found, within, &query, err);

    *out = found.total;
    return result;
}

status query_text_best(const word_explanation **out, reading *within, const text_query *asked,
                       error *err)
{
    static const sort_term by_relevance = {.by_relevance = true};
    engine_query query = {*asked,          FILTER_EVERYTHING, .sort = &by_relevance,
                          .sort_count = 1, .explains = true,  .limit = 1};
    engine_result found;
    status result = reading_search(&found, within, &query, err);

    *out = result == STATUS_OK && found.hit_count > 0 ? found.hits[0].why->words : NULL;
    return result;
}

text_choice query_text_choice(reading *within, slice text, float weight, const char *how)
{
    arena *pool = &within->desk->pool;
    query_words words = query_words_read(reading_analyzer(within), text, pool);

    return (text_choice){CHOICE_ALL, query_words_terms(&words, pool), weight, how};
}
