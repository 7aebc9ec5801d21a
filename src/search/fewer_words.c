#include "search/fewer_words.h"

#include "search/respelling.h"

#include <math.h>

/* So many words make a good match even without the most useful one. */
enum { ENOUGH_WORDS = 3, MOST_WORDS_ASKED = 8 };

/* Once words have to go, a large catalog might as well fill a page. */
enum { PAGE_HITS = 10, OFFERS_PER_HIT = 1000 };

#define WITHOUT_UNIT 0.5F

static double usefulness(const query_word *word, const reading *within)
{
    static const double by_kind[] = {
        [WORD_PLAIN] = 1,  [WORD_COLOUR] = 0.3, [WORD_CODE] = 1, [WORD_MEASURE] = 0.3,
        [WORD_FILLER] = 0, [WORD_AND] = 0,      [WORD_FOR] = 0};
    const double for_thing = 2.5;
    const double if_never_named = 0.2;
    const double for_short_number = 0.3;
    enum { SHORT_NUMBER = 3 };
    double offers = (double)reading_count_offers(within);
    double worth = by_kind[word->kind] * log(1 + offers / (double)word->offers);
    uint32_t named;

    if (word->kind == WORD_CODE && word->asked.typed.length <= SHORT_NUMBER)
        return worth * for_short_number;
    if (word->plain.length > 0 && lexicon_find(&named, reading_lexicons(within), word->plain) &&
        named == 0)
        return worth * if_never_named;
    return word->asked.is_thing ? worth * for_thing : worth;
}

/* Returns how many words count, and sets the most useful, which is NULL if none is of any use. */
static size_t count_all_known(query_word **anchor, query_words *words, reading *within)
{
    arena *pool = &within->desk->pool;
    double best = 0;
    size_t count = 0;

    for (query_word *word = words->items; word < words->items + words->count; word++) {
        if (word->asked.need == NEED_OPTIONAL)
            continue;
        if (word->number.length > 0) {
            query_word_add(
                word, choice_of_term(CHOICE_ALL, word->number, WITHOUT_UNIT, "number", pool), pool);
            if (word->offers == 0)
                word->offers = reading_count_term(within, word->number);
        }
        word->asked.need = word->offers > 0 ? NEED_COUNTED : NEED_OPTIONAL;
        count += word->offers > 0;
        if (word->offers > 0 && usefulness(word, within) > best) {
            best = usefulness(word, within);
            *anchor = word;
        }
    }
    return count;
}

/* What was typed last is the thing only if the catalog knows it. */
static void move_thing(query_words *words, query_word *anchor)
{
    for (size_t i = 0; i < words->count; i++) {
        if (words->items[i].asked.is_thing && words->items[i].offers == 0)
            anchor->asked.is_thing = true;
    }
}

/* What stands between two words stays if it makes them one, as in `2 x 4` and `wi-fi`. */
static slice gap_between(slice before, slice after)
{
    enum { LONGEST_GAP = 6 };
    const char *end = before.data + before.length;
    slice gap = {end, (size_t)(after.data - end)};
    bool is_size = gap.length <= LONGEST_GAP && ascii_is_digit(before.data[0]) &&
                   ascii_is_digit(after.data[0]) &&
                   (slice_ends_with(gap, SLICE("x")) || slice_ends_with(gap, SLICE("x ")));

    return is_size || slice_is(gap, "-") ? gap : SLICE(" ");
}

static status name_kept(slice *out, reading *within, const text_query *asked, error *err)
{
    buffer *text = &within->desk->scratch;
    const word_explanation *best;
    status result = query_text_best(&best, within, asked, err);

    buffer_clear(text);
    for (size_t i = 0; best != NULL && i < asked->count; i++) {
        const text_choice *choice = best[i].choice;

        if (choice == NULL || asked->words[i].need == NEED_OPTIONAL)
            continue;
        if (text->length > 0)
            buffer_append(text, best[i - 1].choice != NULL
                                    ? gap_between(asked->words[i - 1].typed, asked->words[i].typed)
                                    : SLICE(" "));
        buffer_append(text, strcmp(choice->how, "number") == 0 ? choice->terms.items[0]
                                                               : asked->words[i].typed);
    }
    *out = arena_copy(&within->desk->pool, buffer_slice(text));
    return result;
}

status fewer_words_find(text_query *out, slice *kept, reading *within, query_words *words,
                        uint64_t hits, bool by_product, error *err)
{
    uint64_t page = MINIMUM(reading_count_offers(within) / OFFERS_PER_HIT, PAGE_HITS);
    uint64_t wanted = MAXIMUM(within->view->settings->text.relax_below, page);
    query_word *anchor = NULL;
    size_t known = count_all_known(&anchor, words, within);
    uint64_t found = 0;
    status result = STATUS_OK;

    *kept = SLICE("");
    if (anchor == NULL)
        return STATUS_OK;
    move_thing(words, anchor);

    text_query loose = query_text_ask(within, words);

    anchor->asked.need = NEED_REQUIRED;

    text_query anchored = query_text_ask(within, words);
    text_query *tried = &anchored;

    for (size_t count = known; result == STATUS_OK && found < wanted && count > 0;
         count = MINIMUM(count - 1, MOST_WORDS_ASKED)) {
        anchored.least = count - 1;
        loose.least = count;
        result = query_text_count(&found, within, tried = &anchored, by_product, err);
        if (result == STATUS_OK && found < wanted && count >= ENOUGH_WORDS && count < known)
            result = query_text_count(&found, within, tried = &loose, by_product, err);
    }
    if (result != STATUS_OK || found <= hits)
        return result;
    *out = *tried;
    out->for_missing = hits > 0 ? CORRECTED : MISSING_WORD;
    return name_kept(kept, within, out, err);
}
