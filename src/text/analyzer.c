/* The forms of a single word. */
#include "text/analyzer_parts.h"
#include "text/han.h"
#include "text/thai.h"
#include "text/unicode.h"

#include <libstemmer.h>
#include <unicode/utf8.h>

/* Longer words are not language, and their start is enough to find them by. */
enum { LONGEST_TERM = 120 };

/* `4-8` is not 48, but `410-07` may well be typed 41007. */
enum { FEWEST_JOINED_DIGITS = 5 };

analyzer *analyzer_new(const char *language_code)
{
    analyzer *self = NEW(analyzer);

    self->breaker = word_breaker_new();
    grammar_open(&self->rules, language_code);
    measure_reader_open(&self->measures, language_code);
    self->stemmer = sb_stemmer_new(self->rules.stemmer, "UTF_8");
    return self;
}

void analyzer_free(analyzer *self)
{
    if (self == NULL)
        return;
    word_breaker_free(self->breaker);
    sb_stemmer_delete(self->stemmer);
    grammar_close(&self->rules);
    measure_reader_close(&self->measures);
    free(self->tokens.items);
    free(self->words.items);
    free(self->aliases.items);
    arena_free(&self->strings);
    buffer_free(&self->folded);
    buffer_free(&self->stripped);
    free(self);
}

language_habits analyzer_habits(const analyzer *self)
{
    return self->rules.habits;
}

const grammar *analyzer_grammar(const analyzer *self)
{
    return &self->rules;
}

/* `men's` is a form of `men` and `levi's` is typed `levis`, so the apostrophe simply goes. */
static void drop_apostrophes(buffer *text)
{
    const slice curly = SLICE("’");
    size_t kept = 0;

    for (size_t at = 0; at < text->length; at++) {
        if (text->data[at] == curly.data[0] &&
            slice_starts_with(slice_after(buffer_slice(text), at), curly))
            at += curly.length - 1;
        else if (text->data[at] != '\'')
            text->data[kept++] = text->data[at];
    }
    text->length = kept;
}

/* Unicode's folding is for every language but Turkish. */
static slice lower_turkish_i(analyzer *self, slice typed)
{
    buffer_clear(&self->stripped);
    for (size_t at = 0; at < typed.length; at++) {
        if (typed.data[at] == 'I') {
            buffer_append(&self->stripped, SLICE("ı"));
        } else if (slice_starts_with(slice_after(typed, at), SLICE("İ"))) {
            buffer_append_byte(&self->stripped, 'i');
            at++;
        } else {
            buffer_append_byte(&self->stripped, typed.data[at]);
        }
    }
    return buffer_slice(&self->stripped);
}

static slice keep(analyzer *self, const buffer *text)
{
    size_t length = LONGEST_TERM;

    while (length < text->length && U8_IS_TRAIL(text->data[length]))
        length++;
    return arena_copy(&self->strings, slice_first(buffer_slice(text), length));
}

static slice without_marks(analyzer *self, slice text)
{
    if (slice_is_ascii(text))
        return text;
    buffer_clear(&self->stripped);
    unicode_strip_marks(&self->stripped, text);
    if (self->rules.habits.simplifies_han)
        han_simplify(&self->stripped);
    return keep(self, &self->stripped);
}

/* The `e` of `ae`, `oe` and `ue` stands for the mark, except in the likes of `Quelle` and `Feuer`.
 */
static slice without_umlaut_e(analyzer *self, slice text)
{
    buffer_clear(&self->folded);
    for (size_t at = 0; at < text.length; at++) {
        bool follows_vowel = at > 0 && strchr("aou", text.data[at - 1]) != NULL;
        bool is_sounded =
            at > 1 && text.data[at - 1] == 'u' && strchr("qae", text.data[at - 2]) != NULL;

        if (text.data[at] != 'e' || !follows_vowel || is_sounded)
            buffer_append_byte(&self->folded, text.data[at]);
    }
    return keep(self, &self->folded);
}

static slice snowball(analyzer *self, slice text)
{
    const sb_symbol *stem =
        sb_stemmer_stem(self->stemmer, (const sb_symbol *)text.data, (int)text.length);

    ASSERT(stem != NULL);

    slice found = {(const char *)stem, (size_t)sb_stemmer_length(self->stemmer)};

    return found.length > 0 ? arena_copy(&self->strings, grammar_mend_stem(&self->rules, found))
                            : text;
}

/* Marks go before stemming, so that a word typed without them reaches the same stem. Turkish
 * endings follow the marks, though, and its stemmer takes more off a word than off its plural. */
static slice stem_of(analyzer *self, const token_word *read)
{
    slice own = grammar_own_stem(&self->rules, read->plain);

    if (own.length > 0)
        return own;
    if (self->stemmer == NULL || read->form.length >= LONGEST_TERM)
        return read->plain;
    return without_marks(self, self->rules.habits.dotless_i
                                   ? snowball(self, snowball(self, read->form))
                                   : snowball(self, read->plain));
}

static slice as_folding_needs(analyzer *self, slice typed)
{
    if (typed.length > 0 && (signed char)typed.data[0] < 0 && thai_starts(typed)) {
        buffer_clear(&self->stripped);
        thai_mend(&self->stripped, typed);
        return buffer_slice(&self->stripped);
    }
    return self->rules.habits.dotless_i ? lower_turkish_i(self, typed) : typed;
}

token_word word_read(analyzer *self, slice typed)
{
    token_word read = {.typed = typed};

    buffer_clear(&self->folded);
    unicode_fold_word(&self->folded, as_folding_needs(self, typed));
    drop_apostrophes(&self->folded);
    for (size_t at = 0; at < self->folded.length; at++) {
        if (ascii_is_digit(self->folded.data[at]))
            read.kind = WORD_CODE;
        else if (self->folded.data[at] == ',')
            self->folded.data[at] = '.';
    }
    read.form = keep(self, &self->folded);
    read.plain = without_marks(self, read.form);
    read.term = read.plain;
    if (read.kind != WORD_CODE) {
        read.kind = grammar_classify(&self->rules, read.form);
        if (self->rules.habits.umlauts_as_e)
            read.plain = without_umlaut_e(self, read.plain);
        read.term = stem_of(self, &read);
    }
    return read;
}

slice word_join(analyzer *self, slice text)
{
    char *joined = ARENA_ARRAY(&self->strings, char, text.length);
    size_t length = 0;
    size_t digits = 0;

    for (size_t at = 0; at < text.length; at++) {
        char byte = text.data[at];

        digits += ascii_is_digit(byte);
        if (ascii_is_digit(byte) || ascii_is_letter(byte) || (signed char)byte < 0)
            joined[length++] = byte;
    }
    if (digits == length && digits < FEWEST_JOINED_DIGITS)
        return SLICE("");
    return word_read(self, (slice){joined, length}).term;
}

token_word analyzer_word(analyzer *self, slice text)
{
    arena_reset(&self->strings);
    return word_read(self, text);
}

slice analyzer_join(analyzer *self, slice text)
{
    arena_reset(&self->strings);
    return word_join(self, text);
}
