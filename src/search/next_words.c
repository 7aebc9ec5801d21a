#include "search/next_words.h"

#include "search/popular_words.h"

enum { MOST_RARER_WORDS = 48, SAMPLED_TITLES = 400, SPARE_WORDS = 4 };

typedef enum word_tier {
    TIER_DESCRIBED, /* it is in no title, brand or category */
    TIER_SECOND,
    TIER_FIRST,
} word_tier;

typedef struct next_word {
    slice form;
    bool has_typed_marks;
    word_tier tier;
    uint32_t favour; /* from the titles of popular products */
    uint64_t merit;
    bool is_phrase;
} next_word;

typedef struct proposals {
    const suggester *asker;
    const open_word *open;
    engine_query query;
    bool has_context;   /* so the catalog's commonest words may be rare here */
    bool has_phrase;    /* some title goes on from the previous word, and not just with `for` */
    string_table units; /* that the titles have only behind a number */
    VECTOR(next_word) words;
} proposals;

static int compare_words(const void *left_item, const void *right_item)
{
    const next_word *left = left_item;
    const next_word *right = right_item;

    if (left->has_typed_marks != right->has_typed_marks)
        return COMPARE(right->has_typed_marks, left->has_typed_marks);
    if (left->tier != right->tier)
        return COMPARE(right->tier, left->tier);
    if (left->favour != right->favour)
        return COMPARE(right->favour, left->favour);
    if (left->merit != right->merit)
        return COMPARE(right->merit, left->merit);
    if (left->form.length != right->form.length)
        return COMPARE(left->form.length, right->form.length);
    return slice_compare(left->form, right->form);
}

static void propose(proposals *self, next_word word)
{
    word.has_typed_marks = slice_starts_with(word.form, self->open->form);
    VECTOR_PUSH(&self->words, word);
}

static bool is_fraction(const open_word *open)
{
    return open->number.length > 0 && memchr(open->number.data, '/', open->number.length) != NULL;
}

/* Leaves the query as it is for text without words. */
static status ask_for(proposals *self, slice text, error *err)
{
    reading *within = self->asker->within;
    query_words words;
    status result = query_text_read(&words, within, text, self->asker->plain.options, err);

    if (result != STATUS_OK || words.count == 0)
        return result;

    query_word *last = &words.items[words.count - 1];
    bool goes_on = text.length == self->open->head.length;
    int64_t whole;

    /* A function word is the last no longer, and `1` may be the start of `1 1/2`. */
    if (word_class_is_function(last->kind) ||
        (goes_on && is_fraction(self->open) && slice_to_integer(&whole, last->asked.typed)))
        last->asked.need = NEED_OPTIONAL;
    words.text = SLICE("");
    self->query.text = query_text_ask(within, &words);
    return STATUS_OK;
}

static slice_list terms_of(const lexicon_matches *found, reading *within)
{
    arena *pool = &within->desk->pool;
    slice *terms = ARENA_ARRAY(pool, slice, found->count);

    for (size_t i = 0; i < found->count; i++)
        terms[i] = arena_copy(
            pool, analyzer_word(reading_analyzer(within), found->items[i].word.form).term);
    return (slice_list){terms, found->count};
}

static void propose_known(proposals *self, const lexicon_matches *known, const uint64_t *counts)
{
    for (size_t i = 0; i < known->count; i++) {
        const lexicon_word *each = &known->items[i].word;
        word_tier tier = self->has_context ? TIER_SECOND : TIER_FIRST;
        bool is_counted = self->has_context || each->named == 0;
        uint32_t number;

        /* The forms of one stem have one count, and the commoner comes first. */
        if (counts[i] > 0 && !string_table_find(&number, &self->units, each->form))
            propose(self, (next_word){each->form, .tier = each->named > 0 ? tier : TIER_DESCRIBED,
                                      .merit = (is_counted ? counts[i] << 32 : 0) | each->named});
    }
}

static void propose_from_titles(proposals *self, slice_list titles)
{
    reading *within = self->asker->within;
    title_votes found =
        title_votes_count(reading_analyzer(within), titles, self->open, &within->desk->pool);

    for (const title_vote *each = found.items; each < found.items + found.count; each++) {
        if (each->votes == 0) {
            string_table_add(&self->units, each->text);
            continue;
        }
        propose(self, (next_word){each->text, .tier = self->has_context ? TIER_FIRST : TIER_SECOND,
                                  .merit = each->votes, .is_phrase = each->is_phrase});
    }
    self->has_phrase |= found.has_phrase;
}

static status survey(proposals *self, const lexicon_matches *known, survey_request asked,
                     error *err)
{
    reading *within = self->asker->within;
    engine_result found;
    reading trial;

    if (known->count == 0 && asked.most_titles == 0)
        return STATUS_OK;
    asked.terms = terms_of(known, within);
    self->query.survey = &asked;
    trial_begin(&trial, within);

    status result = reading_search(&found, &trial, &self->query, err);

    if (result == STATUS_OK) {
        propose_known(self, known, found.survey.term_counts);
        propose_from_titles(self, found.survey.titles);
    }
    trial_end(&trial);
    self->query.survey = NULL;
    return result;
}

static status survey_titles(proposals *self, bool with_codes, error *err)
{
    survey_request asked = {.most_titles = SAMPLED_TITLES, .with_codes = with_codes};

    return survey(self, &(lexicon_matches){0}, asked, err);
}

/* A sample of all offers has few of the codes, so another is taken of those with such a code. */
static status survey_codes(proposals *self, error *err)
{
    const open_word *open = self->open;
    status result = STATUS_OK;

    /* A fraction's term is its decimals. */
    if (is_fraction(open) || open->plain.length < SHORTEST_START)
        result = ask_for(self, open->whole, err);
    else
        self->query.text =
            text_with_start(self->query.text, self->open->plain, &self->asker->within->desk->pool);
    return result == STATUS_OK ? survey_titles(self, true, err) : result;
}

/* Some will turn out to be forms of one word, or to be of no use. */
static size_t enough_words(const proposals *self)
{
    return SPARE_WORDS + 2 * self->asker->limit;
}

static bool wants_more(const proposals *self)
{
    return self->words.count < enough_words(self);
}

/* Each word costs a look into every segment, so the rarer ones are tried only in need. */
static status survey_lexicon(proposals *self, int edits, error *err)
{
    reading *within = self->asker->within;
    lexicon_matches known =
        lexicon_matches_make(enough_words(self) + MOST_RARER_WORDS, &within->desk->pool);

    if (edits > 0)
        lexicon_near(&known, reading_lexicons(within), self->open->plain, edits, true);
    else if (!self->open->is_code && self->open->plain.length > 0)
        lexicon_complete(&known, reading_lexicons(within), self->open->plain);

    lexicon_matches common = {known.items, .count = MINIMUM(enough_words(self), known.count)};
    lexicon_matches rarer = {known.items + common.count, .count = known.count - common.count};
    status result = survey(self, &common, (survey_request){0}, err);

    if (result == STATUS_OK && self->words.count < (self->has_context ? 1 : self->asker->limit))
        result = survey(self, &rarer, (survey_request){0}, err);
    return result;
}

/* Letters that start no word may start a code. */
static bool wants_codes(const proposals *self)
{
    if (self->open->is_code)
        return self->words.count < self->asker->limit;
    return self->words.count == 0 && self->open->plain.length >= SHORTEST_START;
}

static status favour_popular(proposals *self, error *err)
{
    reading *within = self->asker->within;
    slice *forms = ARENA_ARRAY(&within->desk->pool, slice, self->words.count);
    title_votes found;

    for (size_t i = 0; i < self->words.count; i++)
        forms[i] = self->words.items[i].form;

    status result = popular_words_find(&found, within, self->query, self->open,
                                       (slice_list){forms, self->words.count}, err);

    for (const title_vote *each = found.items; each < found.items + found.count; each++) {
        if (each->is_phrase || !self->has_phrase)
            propose(self, (next_word){each->text, .tier = TIER_FIRST, .favour = each->votes,
                                      .is_phrase = each->is_phrase});
    }
    return result;
}

static status gather(proposals *self, int edits, error *err)
{
    status result = ask_for(self, self->open->head, err);

    self->has_context |= self->query.text.count > 0;
    if (result == STATUS_OK && edits == 0 && self->has_context)
        result = survey_titles(self, false, err);
    if (result == STATUS_OK && wants_more(self) && !self->has_phrase)
        result = survey_lexicon(self, edits, err);
    if (result == STATUS_OK && edits == 0 && !self->has_context && wants_more(self))
        result = survey_titles(self, false, err);
    if (result == STATUS_OK && edits == 0 && self->words.count > 1)
        result = favour_popular(self, err);
    if (result == STATUS_OK && edits == 0 && wants_codes(self))
        result = survey_codes(self, err);
    return result;
}

/* With nothing typed of it, any word of a title would fit, but few read as a phrase. */
static bool reads_well(const proposals *self, const next_word *word)
{
    if (self->open->plain.length > 0 || word->is_phrase)
        return true;
    return !self->has_phrase &&
           analyzer_word(reading_analyzer(self->asker->within), word->form).kind != WORD_CODE;
}

status next_words_find(slice_list *out, const suggester *self, const open_word *open,
                       filter condition, int edits, error *err)
{
    proposals found = {
        self, open, .query = {.condition = condition, .prices = self->within->prices},
        .has_context = self->plain.query.condition.count > 0 || reading_is_narrowed(self->within)};

    found.query.text.weights = &self->within->view->settings->text.weights;

    status result = gather(&found, edits, err);
    slice *forms = ARENA_ARRAY(&self->within->desk->pool, slice, found.words.count);
    bool has_named = false;

    memory_sort(found.words.items, found.words.count, sizeof(next_word), compare_words);
    *out = (slice_list){forms, 0};
    for (size_t i = 0; i < found.words.count; i++) {
        has_named |= found.words.items[i].tier != TIER_DESCRIBED;
        if ((!has_named || found.words.items[i].tier != TIER_DESCRIBED) &&
            reads_well(&found, &found.words.items[i]))
            forms[out->count++] = found.words.items[i].form;
    }
    free(found.words.items);
    string_table_free(&found.units);
    return result;
}
