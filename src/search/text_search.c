/* Whether to loosen a search is decided by its words alone. So ticking a facet never changes what
 * the words mean, and a filter that leaves nothing is not answered with something else. */
#include "search/text_search.h"

#include "search/fewer_words.h"
#include "search/joined_words.h"
#include "search/query_choices.h"
#include "search/respelling.h"

/* A word that no name has, and so few descriptions, may be a merchant's typo as well. */
enum { STRAY_OFFERS = 3, STRAY_OUTNUMBERED = 20 };

typedef struct ladder {
    reading *within;
    search_request *request;
    query_words words;
    uint64_t hits; /* of the words as they now stand */
    uint64_t wanted;
} ladder;

static status count_hits(uint64_t *out, const ladder *self, const text_query *asked, error *err)
{
    return query_text_count(out, self->within, asked, self->request->query.by_product, err);
}

/* Once something has had to go, that stays the reason. */
static void note_step(relaxation *relaxed, const char *step)
{
    size_t at = 0;

    while (at < relaxed->step_count && strcmp(relaxed->steps[at], step) != 0)
        at++;
    ASSERT(at < RELAXATION_MAX_STEPS);
    relaxed->steps[at] = step;
    relaxed->step_count = MAXIMUM(relaxed->step_count, at + 1);
    if (relaxed->reason == NULL || strcmp(relaxed->reason, HOW_FEWER_WORDS) != 0)
        relaxed->reason = step;
}

static status take_words(ladder *self, slice text, error *err)
{
    self->request->query.text = query_text_ask(self->within, &self->words);
    self->request->relaxed.text = slice_trim(text);
    return count_hits(&self->hits, self, &self->request->query.text, err);
}

/* Estimates do not see whether a choice's terms are ever in one offer, or what a prefix finds. */
static status count_each_word(ladder *self, error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < self->words.count; i++) {
        query_word *word = &self->words.items[i];
        text_word alone = word->asked;

        alone.need = NEED_REQUIRED;
        if (alone.count > 1 || alone.choices->kind != CHOICE_ALL || alone.choices->terms.count > 1)
            result = query_text_count(&word->offers, self->within,
                                      &(text_query){&alone, .count = 1}, false, err);
    }
    return result;
}

static status find_respelling(respelling *out, const ladder *self, size_t at, error *err)
{
    bool is_prefix = self->request->options.is_prefix && at + 1 == self->words.count &&
                     query_words_end_open(&self->words);

    *out = (respelling){0};
    if (self->words.items[at].asked.need == NEED_OPTIONAL)
        return STATUS_OK;
    return respelling_find(out, self->within, &self->words, at, is_prefix, err);
}

/* The corrected text is read anew, so that it gets its synonyms and compounds. It stays as it was
 * if it would grow too long. */
static status make_change(ladder *self, const respelling *change, error *err)
{
    slice text = respelling_apply(&self->words, change, &self->within->desk->pool);
    query_words next;
    error too_long;

    if (query_text_read(&next, self->within, text, self->request->options, &too_long) != STATUS_OK)
        return STATUS_OK;
    self->words = next;
    note_step(&self->request->relaxed, change->reason);
    return count_each_word(self, err);
}

/* From the last word back, since a split moves those after it. */
static status respell_unknown(ladder *self, error *err)
{
    status result = count_each_word(self, err);

    for (size_t at = self->words.count; result == STATUS_OK && at-- > 0;) {
        respelling best;

        if (at < self->words.count && self->words.items[at].offers == 0 &&
            (result = find_respelling(&best, self, at, err)) == STATUS_OK && best.text.length > 0)
            result = make_change(self, &best, err);
    }
    return result;
}

static bool has_unknown(const query_words *words)
{
    for (size_t i = 0; i < words->count; i++) {
        if (words->items[i].asked.need == NEED_REQUIRED && words->items[i].offers == 0)
            return true;
    }
    return false;
}

static bool is_stray(const ladder *self, const query_word *word)
{
    uint32_t named;

    return word->kind == WORD_PLAIN && word->offers <= STRAY_OFFERS &&
           reading_count_offers(self->within) > STRAY_OUTNUMBERED &&
           lexicon_find(&named, reading_lexicons(self->within), word->plain) && named == 0;
}

static bool has_stray(const ladder *self)
{
    for (size_t i = 0; i < self->words.count; i++) {
        if (is_stray(self, &self->words.items[i]))
            return true;
    }
    return false;
}

static bool is_worth_making(const ladder *self, const respelling *change, const query_word *word,
                            bool may_be_any)
{
    if (may_be_any && change->hits > 0)
        return true;
    if (self->hits > 0)
        return change->hits > STRAY_OUTNUMBERED * self->hits;
    return is_stray(self, word) && change->alone > STRAY_OUTNUMBERED * word->offers;
}

/* One word that offers do have gains a correction, and keeps its own matches ahead of those. While
 * another is unknown, that one is to blame, and only a stray may change. */
static status respell_known(ladder *self, error *err)
{
    bool may_be_any = self->hits < self->wanted && !has_unknown(&self->words);
    arena *pool = &self->within->desk->pool;
    respelling best = {0};
    size_t best_at = 0;
    status result = STATUS_OK;

    for (size_t at = 0; result == STATUS_OK && at < self->words.count; at++) {
        const query_word *word = &self->words.items[at];
        respelling found;

        if (word->offers > 0 && (may_be_any || is_stray(self, word)) &&
            (result = find_respelling(&found, self, at, err)) == STATUS_OK &&
            found.merit > best.merit && is_worth_making(self, &found, word, may_be_any)) {
            best = found;
            best_at = at;
        }
    }
    if (result != STATUS_OK || best.text.length == 0)
        return result;
    if (self->hits == 0) {
        result = make_change(self, &best, err);
        return result == STATUS_OK ? take_words(self, self->words.text, err) : result;
    }
    query_word_add(&self->words.items[best_at],
                   query_text_choice(self->within, best.text, CORRECTED, best.reason), pool);
    note_step(&self->request->relaxed, best.reason);
    return take_words(self, respelling_apply(&self->words, &best, pool), err);
}

static status drop_words(ladder *self, error *err)
{
    slice kept;
    status result = fewer_words_find(&self->request->query.text, &kept, self->within, &self->words,
                                     self->hits, self->request->query.by_product, err);

    if (kept.length > 0) {
        self->request->relaxed.text = kept;
        note_step(&self->request->relaxed, HOW_FEWER_WORDS);
        self->hits = self->wanted;
    }
    return result;
}

static status loosen(ladder *self, error *err)
{
    status result = self->hits < self->wanted ? respell_unknown(self, err) : STATUS_OK;

    if (result == STATUS_OK && self->request->relaxed.reason != NULL)
        result = take_words(self, self->words.text, err);
    if (result == STATUS_OK && (self->hits < self->wanted || has_stray(self)))
        result = respell_known(self, err);
    if (result == STATUS_OK && self->hits < self->wanted && !self->request->options.any &&
        !self->request->options.keeps_words && self->within->view->settings->text.drops_words)
        result = drop_words(self, err);
    if (self->hits == 0)
        self->request->relaxed = (relaxation){0};
    return result;
}

static bool surely_fails(const query_words *words)
{
    for (const query_word *word = words->items; word < words->items + words->count; word++) {
        if (word->asked.need == NEED_REQUIRED && word->offers == 0 && word->asked.count == 1 &&
            word->asked.choices->kind == CHOICE_ALL)
            return true;
    }
    return false;
}

status text_search_run(engine_result *out, reading *within, search_request *request, error *err)
{
    ladder self = {within, request, .wanted = within->view->settings->text.relax_below};
    status result = query_text_read(&self.words, within, request->text, request->options, err);

    if (result != STATUS_OK)
        return result;
    request->query.text = query_text_ask(within, &self.words);
    request->relaxed = (relaxation){0};
    if (!request->options.may_relax || within->is_degraded || self.words.count == 0)
        return reading_search(out, within, &request->query, err);

    bool is_asked = !surely_fails(&self.words);
    const text_word *first_asked = request->query.text.words;

    if (is_asked && (result = reading_search(out, within, &request->query, err)) != STATUS_OK)
        return result;
    self.hits = is_asked ? out->total : 0;
    if (self.hits >= self.wanted && !has_stray(&self))
        return joined_words_note(request, within, self.words.text, err);
    if ((is_asked &&
         (result = count_hits(&self.hits, &self, &request->query.text, err)) != STATUS_OK) ||
        (result = loosen(&self, err)) != STATUS_OK)
        return result;
    return is_asked && request->query.text.words == first_asked
               ? STATUS_OK
               : reading_search(out, within, &request->query, err);
}

status text_search_correct(slice *out, reading *within, const search_request *request, error *err)
{
    search_request trial = *request;
    ladder self = {within, &trial, .wanted = 1};
    status result = query_text_read(&self.words, within, trial.text, trial.options, err);

    trial.relaxed = (relaxation){0};
    if (result == STATUS_OK && has_unknown(&self.words))
        result = respell_unknown(&self, err);
    *out = trial.relaxed.reason != NULL ? self.words.text : SLICE("");
    return result;
}
