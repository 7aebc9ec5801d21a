#include "search/shown_query.h"

#include "search/suggester.h"
#include "text/unicode.h"

#include <unicode/ucasemap.h>

enum {
    MOST_FORMS = 2,
    FAR_RARER = 10,
    LOWERED_BYTES_PER_BYTE = 2,
    MOST_DESCRIPTION_READ = 2 * KIB
};

typedef struct query_piece {
    slice typed;
    slice plain;
    slice form; /* empty if any will do */
    slice spelled;
} query_piece;

typedef struct speller {
    reading *within;
    const char *word_start; /* of the completion */
    query_piece *pieces;
    size_t count;
    bool is_in_doubt;
} speller;

/* Unlike folding, it leaves `ß` and `ς` as they are. */
static slice lowered(reading *within, slice text)
{
    size_t room = text.length * LOWERED_BYTES_PER_BYTE + 1;
    char *bytes = ARENA_ARRAY(&within->desk->pool, char, room);
    bool is_turkish = analyzer_habits(reading_analyzer(within)).dotless_i;
    UErrorCode outcome = U_ZERO_ERROR;
    UCaseMap *rules = ucasemap_open(is_turkish ? "tr" : "en", 0, &outcome);
    int32_t length = ucasemap_utf8ToLower(rules, bytes, (int32_t)room, text.data,
                                          (int32_t)text.length, &outcome);

    ucasemap_close(rules);
    return U_SUCCESS(outcome) ? (slice){bytes, (size_t)length} : text;
}

/* Turkish `I` is the capital of `ı`, but in `Isana` and `PHILIPS` it is that of `i`. Nothing tells
 * those from `KIRMIZI`, unless the word has another letter of Turkish. */
static bool has_unclear_i(reading *within, slice word)
{
    return analyzer_habits(reading_analyzer(within)).dotless_i && slice_is_ascii(word) &&
           memchr(word.data, 'I', word.length) != NULL;
}

/* An unclear `I` becomes `i`, which stands for both. */
static slice lowered_head(reading *within, slice head)
{
    char *bytes = ARENA_ARRAY(&within->desk->pool, char, head.length);
    slice word;

    memcpy(bytes, head.data, head.length);
    for (slice rest = head; rest.length > 0 && slice_split(&word, &rest, ' ');) {
        if (!has_unclear_i(within, word))
            continue;
        for (size_t i = 0; i < word.length; i++)
            bytes[word.data - head.data + (ptrdiff_t)i] = ascii_lower(word.data[i]);
    }
    return lowered(within, (slice){bytes, head.length});
}

/* Folding takes the vowel AM of Thai and Lao apart, and no normal form puts it together again. */
static slice with_whole_vowels(slice word, arena *pool)
{
    static const char *const vowels[][2] = {{"\u0E4D\u0E32", "\u0E33"}, {"\u0ECD\u0EB2", "\u0EB3"}};
    char *bytes = ARENA_ARRAY(pool, char, word.length);
    char *next = bytes;

    while (word.length > 0) {
        slice read = slice_first(word, 1);
        slice written = read;

        for (size_t i = 0; i < COUNT_OF(vowels); i++) {
            if (slice_starts_with(word, slice_of(vowels[i][0]))) {
                read = slice_of(vowels[i][0]);
                written = slice_of(vowels[i][1]);
            }
        }
        next = mempcpy(next, written.data, written.length);
        word = slice_after(word, read.length);
    }
    return (slice){bytes, (size_t)(next - bytes)};
}

static bool has_part(slice text, slice part)
{
    return memmem(text.data, text.length, part.data, part.length) != NULL;
}

/* Whether offers may write it otherwise: folding loses letters, and people leave marks out. */
static bool is_doubtful(const speller *self, const query_piece *piece, slice form)
{
    language_habits habits = analyzer_habits(reading_analyzer(self->within));
    lexicon_matches forms = lexicon_matches_make(MOST_FORMS, &self->within->desk->pool);

    if (habits.dotless_i || (habits.umlauts_as_e && has_part(form, SLICE("ss"))) ||
        has_part(form, SLICE("σ")))
        return true;
    if (piece->form.length == 0)
        lexicon_near(&forms, reading_lexicons(self->within), piece->plain, 0, false);
    return forms.count > 0 &&
           (!slice_equals(forms.items[0].word.form, form) ||
            (forms.count > 1 && forms.items[1].word.named > forms.items[0].word.named / FAR_RARER));
}

static void add_piece(void *context, slice typed, slice plain)
{
    speller *self = context;
    arena *pool = &self->within->desk->pool;
    analyzer *reader = reading_analyzer(self->within);
    query_piece piece = {typed, arena_copy(pool, plain), .spelled = {0}};
    slice form = arena_copy(pool, analyzer_word(reader, typed).form);

    if (unicode_script_kind(typed) != SCRIPT_SPACED)
        return;

    /* A title's case is folded without regard to Turkish, so its marks cannot be trusted. */
    if (typed.data >= self->word_start ? !analyzer_habits(reader).dotless_i : !slice_is_ascii(form))
        piece.form = form;
    self->is_in_doubt |= is_doubtful(self, &piece, form);
    self->pieces[self->count++] = piece;
}

static void take_spelling(void *context, slice typed, slice plain)
{
    speller *self = context;

    for (query_piece *each = self->pieces; each < self->pieces + self->count; each++) {
        if (each->spelled.length > 0 || !slice_equals(each->plain, plain))
            continue;
        if (each->form.length == 0 ||
            slice_equals(analyzer_word(reading_analyzer(self->within), typed).form, each->form))
            each->spelled = has_unclear_i(self->within, typed)
                                ? arena_copy(&self->within->desk->pool, typed)
                                : lowered(self->within, typed);
        return;
    }
}

static status read_best_offer(speller *self, reading *trial, slice text, filter condition,
                              error *err)
{
    static const sort_term by_relevance = {.by_relevance = true};
    analyzer *reader = reading_analyzer(self->within);
    engine_query query = {.condition = condition,
                          .sort = &by_relevance,
                          .sort_count = 1,
                          .limit = 1,
                          .prices = trial->prices};
    engine_result found;
    query_words words;
    error too_long;
    offer item;
    status result;

    if (query_text_read(&words, trial, text, (text_options){0}, &too_long) != STATUS_OK)
        return STATUS_OK;
    query.text = query_text_ask(trial, &words);
    if ((result = reading_search(&found, trial, &query, err)) != STATUS_OK ||
        found.hit_count == 0 ||
        (result = view_read_hit(&item, trial->view, trial->desk->reader, found.hits, err)) !=
            STATUS_OK)
        return result;
    name_visit_words(reader, item.title, take_spelling, self);
    name_visit_words(reader, item.brand, take_spelling, self);
    for (size_t i = 0; i < item.categories.count; i++)
        name_visit_words(reader, item.categories.items[i], take_spelling, self);
    if (item.description.length <= MOST_DESCRIPTION_READ)
        name_visit_words(reader, item.description, take_spelling, self);
    return STATUS_OK;
}

static void append_squeezed(buffer *out, const char *start, const char *end)
{
    for (; start < end; start++) {
        if (!ascii_is_space(*start))
            buffer_append_byte(out, *start);
        else if (out->length > 0 && out->data[out->length - 1] != ' ')
            buffer_append_byte(out, ' ');
    }
}

status shown_query_make(slice *out, reading *within, slice head, slice word, filter condition,
                        error *err)
{
    arena *pool = &within->desk->pool;
    buffer *made = &within->desk->scratch;
    slice start = lowered_head(within, head);
    slice end = with_whole_vowels(word, pool);
    slice text =
        slice_of(arena_printf(pool, "%.*s%.*s", SLICE_ARGUMENTS(start), SLICE_ARGUMENTS(end)));
    speller self = {within, text.data + MINIMUM(start.length, text.length),
                    ARENA_ARRAY(pool, query_piece, text.length), .count = 0};
    const char *done = text.data;
    status result = STATUS_OK;
    reading trial;

    name_visit_words(reading_analyzer(within), text, add_piece, &self);
    if (self.is_in_doubt) {
        trial_begin(&trial, within);
        result = read_best_offer(&self, &trial, text, condition, err);
        trial_end(&trial);
    }
    buffer_clear(made);
    for (const query_piece *each = self.pieces; each < self.pieces + self.count; each++) {
        if (each->spelled.length == 0)
            continue;
        append_squeezed(made, done, each->typed.data);
        buffer_append(made, each->spelled);
        done = each->typed.data + each->typed.length;
    }
    append_squeezed(made, done, text.data + text.length);
    *out = arena_copy(pool, buffer_slice(made));
    return result;
}
