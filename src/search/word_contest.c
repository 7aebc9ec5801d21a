#include "search/word_contest.h"

/* A word that some offers have is taken for a typo only if it is rare, or far rarer than another.
 */
enum { RARE_OFFERS = 5, FAR_RARER = 10 };

/* What each of a candidate's offers counts where none has all the other words. */
#define WITH_NEIGHBOUR 1e-4
#define ALONE 1e-9

static bool is_known(const query_word *word)
{
    return word->offers > 0 && word->asked.need == NEED_REQUIRED;
}

word_contest word_contest_open(reading *within, const query_words *words, size_t at, size_t count,
                               error *err)
{
    enum { WITH_BOTH_NEIGHBOURS = 3 };
    arena *pool = &within->desk->pool;
    const query_word *first = &words->items[at];
    slice last = first[count - 1].asked.typed;
    text_query others = {ARENA_ARRAY(pool, text_word, words->count), .count = 0};
    text_query neighbours = {ARENA_ARRAY(pool, text_word, WITH_BOTH_NEIGHBOURS), .least = 1};
    size_t before = 0;

    for (size_t i = 0; i < words->count; i++) {
        if ((i < at || i >= at + count) && is_known(&words->items[i])) {
            others.words[others.count++] = words->items[i].asked;
            before += i < at;
        }
    }
    for (size_t i = before - (before > 0); i <= before && i < others.count; i++) {
        neighbours.words[neighbours.count] = others.words[i];
        neighbours.words[neighbours.count++].need = NEED_COUNTED;
    }
    others.count++;
    neighbours.count++;
    return (word_contest){
        within,
        words,
        first,
        {first->asked.typed.data, (size_t)(last.data - first->asked.typed.data) + last.length},
        others,
        neighbours,
        .err = err};
}

static uint64_t count(word_contest *self, const text_query *asked)
{
    uint64_t hits = 0;

    if (self->result == STATUS_OK)
        self->result = query_text_count(&hits, self->within, asked, false, self->err);
    return hits;
}

/* Nobody means one word twice. */
static bool is_typed(const word_contest *self, slice_list terms)
{
    for (size_t i = 0; terms.count == 1 && i < self->words->count; i++) {
        slice_list typed = self->words->items[i].terms;

        if (typed.count == 1 && slice_equals(typed.items[0], terms.items[0]))
            return true;
    }
    return false;
}

/* Long descriptions have almost any words together. */
static bool is_in_a_title(word_contest *self, text_query asked)
{
    text_word *words = ARENA_ARRAY(&self->within->desk->pool, text_word, asked.count);
    const word_explanation *best = NULL;

    for (size_t i = 0; i < asked.count; i++) {
        words[i] = asked.words[i];
        words[i].importance = 1 / (float)asked.count;
    }
    asked.words = words;
    if (self->result == STATUS_OK)
        self->result = query_text_best(&best, self->within, &asked, self->err);
    for (size_t i = 0; best != NULL && i < asked.count; i++) {
        if (best[i].choice == NULL || strcmp(best[i].field, "description") == 0)
            return false;
    }
    return best != NULL;
}

/* A code has several ways to be found, of which any will do. */
static text_word read_candidate(slice_list *terms, const word_contest *self, slice text,
                                const char *reason)
{
    arena *pool = &self->within->desk->pool;
    query_words read = query_words_read(reading_analyzer(self->within), text, pool);
    text_choice *choice = ARENA_NEW(pool, text_choice);

    *terms = query_words_terms(&read, pool);
    if (read.count == 1 && read.items->kind == WORD_CODE)
        return read.items->asked;
    *choice = (text_choice){CHOICE_ALL, *terms, 1, reason};
    return (text_word){text, choice, .count = 1};
}

void word_contest_enter(word_contest *self, slice text, const char *reason, double likelihood,
                        proof needed)
{
    slice_list terms;
    text_word candidate = read_candidate(&terms, self, text, reason);
    const text_query by_itself = {&candidate, .count = 1};
    uint64_t typed_offers = self->typed->offers;

    if (terms.count == 0 || is_typed(self, terms))
        return;
    self->others.words[self->others.count - 1] = candidate;
    self->neighbours.words[self->neighbours.count - 1] = candidate;

    uint64_t alone = count(self, &by_itself);

    if (alone == 0 || (double)alone * likelihood <= self->best.merit ||
        (typed_offers > RARE_OFFERS && terms.count == 1 && alone < typed_offers * FAR_RARER))
        return;

    uint64_t hits = self->others.count > 1 ? count(self, &self->others) : alone;
    bool tries_neighbours = hits == 0 && self->others.count > 2 && self->best.hits == 0;
    uint64_t near = tries_neighbours ? count(self, &self->neighbours) : 0;
    double merit =
        likelihood * ((double)hits + WITH_NEIGHBOUR * (double)near + ALONE * (double)alone);

    if (merit <= self->best.merit || (needed == PROOF_COMPANY && hits + near == 0) ||
        (needed == PROOF_TITLE && !is_in_a_title(self, by_itself)) ||
        (needed == PROOF_TITLE_WITH_ALL && (hits == 0 || !is_in_a_title(self, self->others))))
        return;
    self->best = (respelling){text, self->replaced, reason, hits, alone, merit};
}
