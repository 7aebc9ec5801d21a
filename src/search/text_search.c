/* Whether to loosen a search is decided by its words alone. So ticking a facet never changes what
 * the words mean, and a filter that leaves nothing is not answered with something else. */
#include "search/text_search.h"

#include "search/fewer_words.h"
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

static status take_words(ladder *self, slice text, const char *reason, error *err)
{
    self->request->query.text = query_text_ask(self->within, &self->words);
    self->request->relaxed = (relaxation){slice_trim(text), reason};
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

/* The corrected text is read anew, so that it gets its synonyms and compounds. From the last word
 * back, since a split moves those after it. */
static status respell_unknown(ladder *self, error *err)
{
    const char *reason = NULL;
    status result = count_each_word(self, err);

    for (size_t at = self->words.count; result == STATUS_OK && at-- > 0;) {
        respelling best;
        query_words next;
        error too_long;

        if (at >= self->words.count || self->words.items[at].offers > 0 ||
            (result = find_respelling(&best, self, at, err)) != STATUS_OK ||
            best.text.length == 0 ||
            query_text_read(
                &next, self->within,
                respelling_apply(&self->words, at, best.text, &self->within->desk->pool),
                self->request->options, &too_long) != STATUS_OK)
            continue;
        self->words = next;
        reason = best.reason;
        result = count_each_word(self, err);
    }
    return result == STATUS_OK && reason != NULL ? take_words(self, self->words.text, reason, err)
                                                 : result;
}

static bool is_stray(const ladder *self, const query_word *word)
{
    uint32_t named;

    return word->kind == WORD_PLAIN && word->offers <= STRAY_OFFERS &&
           self->within->view->engine->offer_count > STRAY_OUTNUMBERED &&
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

/* One word that offers do have gains a correction, and keeps its own matches ahead of those. */
static status respell_known(ladder *self, error *err)
{
    bool is_short = self->hits < self->wanted;
    respelling best = {0};
    size_t best_at = 0;
    status result = STATUS_OK;

    for (size_t at = 0; result == STATUS_OK && at < self->words.count; at++) {
        const query_word *word = &self->words.items[at];
        respelling found;

        if (word->offers > 0 && (is_short || is_stray(self, word)) &&
            (result = find_respelling(&found, self, at, err)) == STATUS_OK &&
            found.hits > (is_short ? 0 : STRAY_OUTNUMBERED * self->hits) &&
            found.merit > best.merit) {
            best = found;
            best_at = at;
        }
    }
    if (result != STATUS_OK || best.hits == 0)
        return result;

    arena *pool = &self->within->desk->pool;
    slice text = respelling_apply(&self->words, best_at, best.text, pool);

    if (self->hits > 0 ||
        query_text_read(&self->words, self->within, text, self->request->options, err) != STATUS_OK)
        query_word_add(&self->words.items[best_at],
                       query_text_choice(self->within, best.text, CORRECTED, best.reason), pool);
    else
        result = count_each_word(self, err);
    return result == STATUS_OK ? take_words(self, text, best.reason, err) : result;
}

static status drop_words(ladder *self, error *err)
{
    slice kept;
    status result = fewer_words_find(&self->request->query.text, &kept, self->within, &self->words,
                                     self->hits, self->request->query.by_product, err);

    if (kept.length > 0) {
        self->request->relaxed = (relaxation){kept, "fewer_words"};
        self->hits = self->wanted;
    }
    return result;
}

static status loosen(ladder *self, error *err)
{
    status result = self->hits < self->wanted ? respell_unknown(self, err) : STATUS_OK;

    if (result == STATUS_OK && (self->hits < self->wanted || has_stray(self)))
        result = respell_known(self, err);
    if (result == STATUS_OK && self->hits < self->wanted && !self->request->options.any &&
        self->within->view->settings->text.drops_words)
        result = drop_words(self, err);
    if (self->hits == 0)
        self->request->relaxed = (relaxation){0};
    return result;
}

static bool is_joined(const text_choice *choice)
{
    return choice != NULL && strcmp(choice->how, HOW_JOINED) == 0;
}

static bool has_joined(const text_query *asked)
{
    for (size_t at = 0; at < asked->count; at++) {
        for (size_t i = 0; i < asked->words[at].count; i++) {
            if (is_joined(&asked->words[at].choices[i]))
                return true;
        }
    }
    return false;
}

/* The words as the best hit has them. */
static status name_joined(const ladder *self, error *err)
{
    const text_query *asked = &self->request->query.text;
    buffer *text = &self->within->desk->scratch;
    const word_explanation *best;
    status result = query_text_best(&best, self->within, asked, err);

    buffer_clear(text);
    for (size_t i = 0; best != NULL && i < asked->count; i++) {
        if (i > 0 && !(is_joined(best[i].choice) && is_joined(best[i - 1].choice) &&
                       best[i].choice->terms.items == best[i - 1].choice->terms.items))
            buffer_append_byte(text, ' ');
        buffer_append(text, asked->words[i].typed);
    }
    if (best != NULL)
        self->request->relaxed =
            (relaxation){arena_copy(&self->within->desk->pool, buffer_slice(text)), HOW_JOINED};
    return result;
}

/* Joined words are always looked for, but that is worth saying only if nothing else was found. */
static status note_joined(const ladder *self, error *err)
{
    text_options apart = self->request->options;
    query_words typed;
    uint64_t hits = 0;

    if (!has_joined(&self->request->query.text))
        return STATUS_OK;
    apart.may_relax = false;

    status result = query_text_read(&typed, self->within, self->words.text, apart, err);
    text_query asked = query_text_ask(self->within, &typed);

    if (result == STATUS_OK)
        result = count_hits(&hits, self, &asked, err);
    return result == STATUS_OK && hits == 0 ? name_joined(self, err) : result;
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
    if (!request->options.may_relax || self.words.count == 0)
        return reading_search(out, within, &request->query, err);

    bool is_asked = !surely_fails(&self.words);
    const text_word *first_asked = request->query.text.words;

    if (is_asked && (result = reading_search(out, within, &request->query, err)) != STATUS_OK)
        return result;
    self.hits = is_asked ? out->total : 0;
    if (self.hits >= self.wanted && !has_stray(&self))
        return note_joined(&self, err);
    if ((is_asked &&
         (result = count_hits(&self.hits, &self, &request->query.text, err)) != STATUS_OK) ||
        (result = loosen(&self, err)) != STATUS_OK)
        return result;
    return is_asked && request->query.text.words == first_asked
               ? STATUS_OK
               : reading_search(out, within, &request->query, err);
}
