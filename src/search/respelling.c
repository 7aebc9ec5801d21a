#include "search/respelling.h"

#include "base/bitset.h"
#include "search/word_contest.h"
#include "text/unicode.h"
#include "text/units.h"

enum { ONE_TYPO_LETTERS = 4, TWO_TYPO_LETTERS = 8, MOST_NEAR_WORDS = 12, LONGEST_SPLIT = 40 };
enum { SHORTEST_HALF = 3, SHORTEST_PAIR = 7, MOST_NEAR_HALVES = 3 };
enum { SHORTEST_START = 3, MOST_COMPLETIONS = 8 };

/* How likely each is, beside one typo in the middle of a word. */
#define OTHER_INITIAL 0.2
#define SECOND_TYPO 0.05
#define NEVER_NAMED 0.2
#define SLIP_OF_FINGERS 3.0
#define RUN_TOGETHER 0.3
#define RUN_WITH_LETTER 1.5 /* only where most offers with the word have the letter */
#define CUT_SHORT 0.5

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

static lexicon_matches near_words(const word_contest *self, slice plain, size_t most, int edits,
                                  bool is_prefix)
{
    lexicon_matches near = lexicon_matches_make(most, &self->within->desk->pool);

    lexicon_near(&near, reading_lexicons(self->within), plain, edits, is_prefix);
    return near;
}

static double likelihood_of(const lexicon_match *found, slice plain)
{
    return (found->word.plain.data[0] != plain.data[0] ? OTHER_INITIAL : 1) *
           (found->edits > 1 ? SECOND_TYPO : 1) * (found->word.named == 0 ? NEVER_NAMED : 1) *
           (has_same_letters(found->word.plain, plain) ? SLIP_OF_FINGERS : 1);
}

static bool is_named(const word_contest *self, slice plain)
{
    uint32_t named;

    return lexicon_find(&named, reading_lexicons(self->within), plain) && named > 0;
}

/* A word that names have is most likely meant: a `grill` is never a `drill`. */
static void enter_near_words(word_contest *self, int edits, bool is_prefix)
{
    slice plain = self->typed->plain;
    lexicon_matches near = near_words(self, plain, MOST_NEAR_WORDS, edits, is_prefix);
    bool is_real = self->typed->offers > 0 && is_named(self, plain);

    for (const lexicon_match *each = near.items; each < near.items + near.count; each++) {
        if (each->edits == edits && (!is_real || each->word.plain.data[0] == plain.data[0]))
            word_contest_enter(self, each->word.form, HOW_TYPO, likelihood_of(each, plain),
                               is_real ? PROOF_TITLE_WITH_ALL : PROOF_NONE);
    }
}

static slice side_by_side(const word_contest *self, slice first, const char *between, slice second)
{
    return slice_of(arena_printf(&self->within->desk->pool, "%.*s%s%.*s", SLICE_ARGUMENTS(first),
                                 between, SLICE_ARGUMENTS(second)));
}

static bool is_word(const word_contest *self, slice plain)
{
    uint32_t named;

    return lexicon_find(&named, reading_lexicons(self->within), plain) &&
           (named > 0 || plain.length >= ONE_TYPO_LETTERS) &&
           (plain.length > 1 ||
            analyzer_word(reading_analyzer(self->within), plain).kind == WORD_PLAIN);
}

/* The last of two words has the ending, which the catalog may spell otherwise or not at all. */
static bool is_last_word(const word_contest *self, slice plain)
{
    if (is_word(self, plain))
        return true;

    slice term = analyzer_word(reading_analyzer(self->within), plain).term;

    return term.length >= SHORTEST_HALF && reading_count_term(self->within, term) > 0;
}

static void enter_halves(word_contest *self)
{
    slice plain = self->typed->plain;

    for (size_t cut = unicode_step(plain); cut < plain.length && plain.length <= LONGEST_SPLIT;
         cut += unicode_step(slice_after(plain, cut))) {
        slice first = slice_first(plain, cut);
        slice second = slice_after(plain, cut);
        size_t shorter = MINIMUM(unicode_character_count(first), unicode_character_count(second));

        if (is_word(self, first) && is_last_word(self, second))
            word_contest_enter(self, side_by_side(self, first, " ", second), "split",
                               shorter > 1 ? RUN_TOGETHER : RUN_WITH_LETTER, PROOF_NONE);
    }
}

static void enter_near_half(word_contest *self, slice sure, slice unsure, bool is_sure_first)
{
    lexicon_matches near = near_words(self, unsure, MOST_NEAR_HALVES, 1, false);

    for (const lexicon_match *each = near.items; each < near.items + near.count; each++) {
        slice form = each->word.form;

        if (each->edits == 1 && each->word.named > 0 && form.length >= SHORTEST_HALF)
            word_contest_enter(
                self,
                side_by_side(self, is_sure_first ? sure : form, " ", is_sure_first ? form : sure),
                HOW_TYPO, RUN_TOGETHER * SECOND_TYPO * likelihood_of(each, unsure), PROOF_TITLE);
    }
}

/* `gardenhoze`. */
static void enter_halves_with_typo(word_contest *self)
{
    slice plain = self->typed->plain;

    for (size_t cut = 0; cut + SHORTEST_HALF <= plain.length && plain.length <= LONGEST_SPLIT;
         cut += unicode_step(slice_after(plain, cut))) {
        slice first = slice_first(plain, cut);
        slice second = slice_after(plain, cut);

        if (cut >= SHORTEST_HALF && is_named(self, first))
            enter_near_half(self, first, second, true);
        if (cut >= SHORTEST_HALF && is_named(self, second))
            enter_near_half(self, second, first, false);
    }
}

/* `circ saw`. A word by itself is completed only on request. */
static void enter_completions(word_contest *self)
{
    lexicon_matches found = lexicon_matches_make(MOST_COMPLETIONS, &self->within->desk->pool);
    size_t needed = 0;

    for (size_t i = 0; i < self->words->count; i++)
        needed += self->words->items[i].asked.need != NEED_OPTIONAL;
    if (needed > 1)
        lexicon_complete(&found, reading_lexicons(self->within), self->typed->plain);
    for (size_t i = 0; i < found.count && found.items[i].word.named > 0; i++)
        word_contest_enter(self, found.items[i].word.form, "prefix", CUT_SHORT, PROOF_COMPANY);
}

/* `40 galon`. The lexicon lacks units, and offers may write this one otherwise. */
static bool find_unit(word_contest *self)
{
    const query_word *typed = self->typed;
    bool follows_number = typed > self->words->items && typed[-1].plain.length == 0;
    slice name = follows_number ? unit_near(typed->plain) : SLICE("");

    if (name.length == 0)
        return false;

    slice_list terms =
        query_text_choice(self->within, side_by_side(self, typed[-1].asked.typed, " ", name), 1, "")
            .terms;

    if (terms.count != 1 || reading_count_term(self->within, terms.items[0]) == 0)
        return false;
    self->best = (respelling){name, self->replaced, HOW_TYPO, .hits = 1};
    return true;
}

static void enter_for_word(word_contest *self, bool is_prefix)
{
    size_t letters = unicode_character_count(self->typed->plain);
    bool corrects = self->within->view->settings->text.corrects;
    bool is_unknown = self->typed->offers == 0;

    if (letters >= ONE_TYPO_LETTERS && corrects) {
        if (is_unknown && find_unit(self))
            return;
        enter_near_words(self, 1, is_prefix);
    }
    if (letters >= ONE_TYPO_LETTERS)
        enter_halves(self);
    if (corrects && is_unknown && letters >= SHORTEST_START)
        enter_completions(self);
    if (corrects && letters >= TWO_TYPO_LETTERS && self->best.merit < 1)
        enter_near_words(self, 2, is_prefix);
    if (corrects && is_unknown && letters >= SHORTEST_PAIR && self->best.hits == 0)
        enter_halves_with_typo(self);
}

/* `scetch book`, where the catalog has a `Sketchbook`. Where it mends two unknown words at once, it
 * is better than whatever mends one. */
static void try_pair(word_contest *single, size_t at)
{
    const query_word *first = &single->words->items[at];
    bool mends_both = first[0].offers + first[1].offers == 0;
    slice plain = side_by_side(single, first[0].plain, "", first[1].plain);

    if (first[0].plain.length < 2 || first[1].plain.length < 2 || plain.length < SHORTEST_PAIR ||
        (single->best.hits > 0 && !mends_both))
        return;

    word_contest pair = word_contest_open(single->within, single->words, at, 2, single->err);
    lexicon_matches near = near_words(single, plain, MOST_NEAR_HALVES, 1, false);

    pair.typed = single->typed;
    for (size_t i = 0; i < near.count; i++)
        word_contest_enter(&pair, near.items[i].word.form, HOW_TYPO,
                           likelihood_of(&near.items[i], plain), PROOF_TITLE);
    if (pair.best.text.length > 0 && (mends_both || pair.best.merit > single->best.merit))
        single->best = pair.best;
    single->result = single->result != STATUS_OK ? single->result : pair.result;
}

status respelling_find(respelling *out, reading *within, const query_words *words, size_t at,
                       bool is_prefix, error *err)
{
    const text_settings *settings = &within->view->settings->text;
    const query_word *typed = &words->items[at];
    word_contest self = word_contest_open(within, words, at, 1, err);

    if (typed->kind == WORD_CODE) {
        word_contest_enter_codes(&self);
    } else if (typed->plain.length > 0 && unicode_script_kind(typed->plain) == SCRIPT_SPACED) {
        enter_for_word(&self, is_prefix);
        if (settings->corrects && typed->offers == 0 && at > 0)
            try_pair(&self, at - 1);
        if (settings->corrects && typed->offers == 0 && at + 1 < words->count)
            try_pair(&self, at);
    }
    *out = self.best;
    return self.result;
}

slice respelling_apply(const query_words *words, const respelling *change, arena *pool)
{
    size_t start = (size_t)(change->replaced.data - words->text.data);

    return slice_of(
        arena_printf(pool, "%.*s%.*s%.*s", SLICE_ARGUMENTS(slice_first(words->text, start)),
                     SLICE_ARGUMENTS(change->text),
                     SLICE_ARGUMENTS(slice_after(words->text, start + change->replaced.length))));
}
