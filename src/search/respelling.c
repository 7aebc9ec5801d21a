#include "search/respelling.h"

#include "base/bitset.h"
#include "text/unicode.h"

enum { ONE_TYPO_LETTERS = 4, TWO_TYPO_LETTERS = 8, MOST_NEAR_WORDS = 12, LONGEST_SPLIT = 40 };

/* A word that some offers have is taken for a typo only if it is rare, or far rarer than another.
 */
enum { RARE_OFFERS = 5, FAR_RARER = 10 };

/* How likely each is, beside one typo in the middle of a word. */
#define OTHER_INITIAL 0.2
#define SECOND_TYPO 0.05
#define NEVER_NAMED 0.2
#define SLIP_OF_FINGERS 3.0
#define RUN_TOGETHER 0.3
#define RUN_WITH_LETTER 1.5 /* only where most offers with the word have the letter */

/* What each of a candidate's offers counts where none of them has the other words. */
#define ALONE 1e-9

typedef struct contest {
    reading *within;
    const query_words *words;
    const query_word *typed;
    text_query others; /* its last word is the candidate */
    respelling best;
    error *err;
    status result;
} contest;

static text_query other_words(const query_words *words, size_t at, arena *pool)
{
    text_query others = {ARENA_ARRAY(pool, text_word, words->count), .count = 0};

    for (size_t i = 0; i < words->count; i++) {
        if (i != at && words->items[i].offers > 0 && words->items[i].asked.need == NEED_REQUIRED)
            others.words[others.count++] = words->items[i].asked;
    }
    others.count++;
    return others;
}

static uint64_t count(contest *self, const text_query *asked)
{
    uint64_t hits = 0;

    if (self->result == STATUS_OK)
        self->result = query_text_count(&hits, self->within, asked, false, self->err);
    return hits;
}

/* Nobody means one word twice. */
static bool is_typed(const contest *self, slice term)
{
    for (size_t i = 0; i < self->words->count; i++) {
        if (slice_equals(self->words->items[i].terms.items[0], term))
            return true;
    }
    return false;
}

static void enter(contest *self, slice text, const char *reason, double likelihood)
{
    text_choice choice = query_text_choice(self->within, text, 1, reason);
    text_word *candidate = &self->others.words[self->others.count - 1];
    uint64_t typed_offers = self->typed->offers;

    if (choice.terms.count == 0 ||
        (choice.terms.count == 1 && is_typed(self, choice.terms.items[0])))
        return;
    *candidate = (text_word){text, &choice, .count = 1};

    uint64_t alone = count(self, &(text_query){candidate, .count = 1});

    if (alone == 0 || (double)alone * likelihood <= self->best.merit ||
        (typed_offers > RARE_OFFERS && choice.terms.count == 1 && alone < typed_offers * FAR_RARER))
        return;

    uint64_t hits = self->others.count > 1 ? count(self, &self->others) : alone;
    double merit = likelihood * (hits > 0 ? (double)hits : ALONE * (double)alone);

    if (merit > self->best.merit)
        self->best = (respelling){text, reason, hits, merit};
}

/* A doubled letter typed once or the reverse, or two letters swapped: the commonest slips. */
static bool has_same_letters(slice left, slice right)
{
    uint64_t letters[2] = {0};

    for (size_t i = 0; i < left.length; i++)
        letters[0] |= (uint64_t)1 << (unsigned char)left.data[i] % WORD_BITS;
    for (size_t i = 0; i < right.length; i++)
        letters[1] |= (uint64_t)1 << (unsigned char)right.data[i] % WORD_BITS;
    return letters[0] == letters[1];
}

static void enter_near_words(contest *self, int edits, bool is_prefix)
{
    slice plain = self->typed->plain;
    lexicon_matches near = lexicon_matches_make(MOST_NEAR_WORDS, &self->within->desk->pool);

    lexicon_near(&near, reading_lexicons(self->within), plain, edits, is_prefix);
    for (const lexicon_match *each = near.items; each < near.items + near.count; each++) {
        double likelihood = (each->word.plain.data[0] != plain.data[0] ? OTHER_INITIAL : 1) *
                            (each->edits > 1 ? SECOND_TYPO : 1) *
                            (each->word.named == 0 ? NEVER_NAMED : 1) *
                            (has_same_letters(each->word.plain, plain) ? SLIP_OF_FINGERS : 1);

        if (each->edits == edits)
            enter(self, each->word.form, "typo", likelihood);
    }
}

static bool is_named(const contest *self, slice plain)
{
    uint32_t named;

    return lexicon_find(&named, reading_lexicons(self->within), plain) &&
           (named > 0 || plain.length >= ONE_TYPO_LETTERS) &&
           (plain.length > 1 ||
            analyzer_word(reading_analyzer(self->within), plain).kind == WORD_PLAIN);
}

static void enter_halves(contest *self)
{
    slice plain = self->typed->plain;

    for (size_t cut = unicode_step(plain); cut < plain.length && plain.length <= LONGEST_SPLIT;
         cut += unicode_step(slice_after(plain, cut))) {
        slice first = slice_first(plain, cut);
        slice second = slice_after(plain, cut);
        size_t shorter = MINIMUM(unicode_character_count(first), unicode_character_count(second));

        if (is_named(self, first) && is_named(self, second))
            enter(self,
                  slice_of(arena_printf(&self->within->desk->pool, "%.*s %.*s",
                                        SLICE_ARGUMENTS(first), SLICE_ARGUMENTS(second))),
                  "split", shorter > 1 ? RUN_TOGETHER : RUN_WITH_LETTER);
    }
}

/* `mark7` is `mark 7`. No digit is ever changed. */
static void enter_runs(contest *self)
{
    slice typed = self->typed->asked.typed;
    char *spaced = ARENA_ARRAY(&self->within->desk->pool, char, 2 * typed.length);
    size_t length = 0;

    for (size_t at = 0; at < typed.length; at++) {
        if (at > 0 && (ascii_is_letter(typed.data[at - 1])
                           ? ascii_is_digit(typed.data[at])
                           : ascii_is_digit(typed.data[at - 1]) && ascii_is_letter(typed.data[at])))
            spaced[length++] = ' ';
        spaced[length++] = typed.data[at];
    }
    if (length > typed.length)
        enter(self, (slice){spaced, length}, "split", 1);
}

status respelling_find(respelling *out, reading *within, const query_words *words, size_t at,
                       bool is_prefix, error *err)
{
    const text_settings *settings = &within->view->settings->text;
    const query_word *typed = &words->items[at];
    size_t letters = unicode_character_count(typed->plain);
    contest self = {within, words, typed, other_words(words, at, &within->desk->pool), .err = err};

    if (typed->kind == WORD_CODE) {
        enter_runs(&self);
    } else if (letters >= ONE_TYPO_LETTERS && unicode_script_kind(typed->plain) == SCRIPT_SPACED) {
        if (settings->corrects)
            enter_near_words(&self, 1, is_prefix);
        enter_halves(&self);
        if (settings->corrects && letters >= TWO_TYPO_LETTERS && self.best.merit < 1)
            enter_near_words(&self, 2, is_prefix);
    }
    *out = self.best;
    return self.result;
}

slice respelling_apply(const query_words *words, size_t at, slice text, arena *pool)
{
    slice typed = words->items[at].asked.typed;
    size_t start = (size_t)(typed.data - words->text.data);

    return slice_of(arena_printf(
        pool, "%.*s%.*s%.*s", SLICE_ARGUMENTS(slice_first(words->text, start)),
        SLICE_ARGUMENTS(text), SLICE_ARGUMENTS(slice_after(words->text, start + typed.length))));
}
