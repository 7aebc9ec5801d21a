/* Finds a token's words, and what else it is known by. */
#include "text/analyzer_parts.h"
#include "text/thai.h"
#include "text/unicode.h"

enum { MOST_BIGRAMS = 32 };

/* No other term starts with it, so that a word's form cannot be taken for another's stem. */
#define FORM_MARK "="

void token_add_alias(analyzer *self, slice term, alias_kind kind, bool only_in_names)
{
    uint8_t last = (uint8_t)(MAXIMUM(self->words.count, 1) - 1);

    if (term.length > 0)
        VECTOR_PUSH(&self->aliases, (token_alias){term, kind, last, only_in_names});
}

slice token_concatenate(analyzer *self, slice first, slice between, slice second)
{
    size_t length = first.length + between.length + second.length;
    char *bytes = ARENA_ARRAY(&self->strings, char, length);

    memcpy(mempcpy(mempcpy(bytes, first.data, first.length), between.data, between.length),
           second.data, second.length);
    return (slice){bytes, length};
}

static void add_bigram(analyzer *self, slice text)
{
    token_add_alias(self, word_read(self, text).term, ALIAS_BIGRAM,
                    unicode_script_kind(text) != SCRIPT_IDEOGRAPHIC);
}

static void add_bigrams(analyzer *self, slice text)
{
    for (size_t count = 0, first; count < MOST_BIGRAMS && text.length > 0; count++) {
        first = unicode_cluster_length(text);

        size_t second = unicode_cluster_length(slice_after(text, first));

        if (unicode_script_kind(text) == SCRIPT_IDEOGRAPHIC)
            token_add_alias(self, word_read(self, slice_first(text, first)).term, ALIAS_CHARACTER,
                            true);
        if (second > 0)
            add_bigram(self, slice_first(text, first + second));
        text = slice_after(text, first);
    }
}

/* English stems take `flooring` for `floor` and `controller` for `control`. */
static slice without_plural(slice plain)
{
    return slice_first(plain, plain.length - slice_ends_with(plain, SLICE("s")));
}

static bool is_derived(const token_word *read)
{
    return without_plural(read->plain).length > read->term.length + 1;
}

void token_add_form(analyzer *self, slice form)
{
    token_add_alias(self, token_concatenate(self, SLICE(FORM_MARK), form, SLICE("")), ALIAS_FORM,
                    false);
}

/* One spelling for `äpfel` and `aepfel`. */
static slice with_umlauts_as_e(analyzer *self, slice form)
{
    static const char *const umlauts[][2] = {{"ä", "ae"}, {"ö", "oe"}, {"ü", "ue"}};
    char *spelt = (char *)arena_copy(&self->strings, form).data;

    for (size_t at = 0; at + 1 < form.length; at++) {
        for (size_t i = 0; (signed char)spelt[at] < 0 && i < COUNT_OF(umlauts); i++) {
            if (memcmp(spelt + at, umlauts[i][0], 2) == 0)
                memcpy(spelt + at, umlauts[i][1], 2);
        }
    }
    return (slice){spelt, form.length};
}

static void add_word(analyzer *self, slice typed)
{
    token_word read = word_read(self, typed);

    if (read.term.length == 0)
        return;
    VECTOR_PUSH(&self->words, read);
    if (unicode_script_kind(typed) != SCRIPT_SPACED) {
        add_bigrams(self, read.form);
        return;
    }
    if (read.kind == WORD_CODE || word_class_is_function(read.kind))
        return;
    if (self->rules.habits.umlauts_as_e)
        read.form = with_umlauts_as_e(self, read.form);
    if (!slice_equals(read.form, read.plain))
        token_add_form(self, read.form);
    if (self->rules.habits.overstems)
        token_add_form(self, read.plain);
    else if (self->rules.is_english && is_derived(&read))
        token_add_form(self, without_plural(read.plain));
}

/* Thai's is cut wide, since sara am may be spelt as two characters. */
static void add_bridge(analyzer *self, slice text)
{
    if (thai_starts(text))
        add_bigrams(self, word_read(self, text).form);
    else
        add_bigram(self, text);
}

/* False unless the text is `w/` or `w/o`. */
static bool add_with(analyzer *self, slice text)
{
    bool is_with = slice_is_ignoring_case(text, "w/");

    if (!is_with && !slice_is_ignoring_case(text, "w/o"))
        return false;
    add_word(self, is_with ? SLICE("with") : SLICE("without"));
    self->words.items[0].typed = text;
    return true;
}

/* Returns where the last word ends. */
static const char *add_pieces(analyzer *self, const text_token *which)
{
    const char *text_end = which->text.data + which->text.length;
    const char *done = which->text.data;
    measure found;

    for (size_t i = 0; i < which->piece_count; i++) {
        slice piece = which->pieces[i];
        const char *start = i == 0 ? which->text.data : piece.data; /* a point may come first */

        if (piece.data < done)
            continue;
        done = piece.data + piece.length;
        if (numeral_may_start(piece) &&
            measure_read(&found, &self->measures, (slice){start, (size_t)(text_end - start)}) &&
            start + found.length >= done) {
            token_add_measure(self, &found);
            done = start + found.length;
        } else {
            add_word(self, piece);
        }
    }
    return done;
}

token_reading analyzer_read(analyzer *self, const text_token *which)
{
    const char *text_end = which->text.data + which->text.length;

    arena_reset(&self->strings);
    self->words.count = 0;
    self->aliases.count = 0;
    if (which->piece_count == 0)
        add_bridge(self, which->text);

    const char *done = add_with(self, which->text) ? text_end : add_pieces(self, which);

    /* In `built-in`, nothing is in anything. */
    for (size_t i = 0; self->words.count > 1 && i < self->words.count; i++) {
        if (self->words.items[i].kind == WORD_FILLER)
            self->words.items[i].kind = WORD_PLAIN;
    }
    if (self->words.count > 0) {
        if (done < text_end)
            token_add_alias(self,
                            token_concatenate(self, self->words.items[self->words.count - 1].plain,
                                              SLICE(""), (slice){done, (size_t)(text_end - done)}),
                            ALIAS_SIGNED, false);
        token_add_whole(self, which->text);
    }
    return (token_reading){self->words.items, self->words.count, self->aliases.items,
                           self->aliases.count};
}
