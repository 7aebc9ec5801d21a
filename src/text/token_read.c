/* Finds a token's words, and what else it is known by. */
#include "text/analyzer_parts.h"
#include "text/unicode.h"
#include "text/value_key.h"

/* Shorter parts would make `A4` a hit for `4`. */
enum { SHORTEST_PART = 3, MOST_PARTS = 10, MOST_JOINED_WORDS = 3, MOST_BIGRAMS = 32 };

/* No other term starts with it, so that a word's form cannot be taken for another's stem. */
#define FORM_MARK "="

static void add_alias(analyzer *self, slice term, alias_kind kind, bool only_in_names)
{
    uint8_t last = (uint8_t)(MAXIMUM(self->words.count, 1) - 1);

    if (term.length > 0)
        VECTOR_PUSH(&self->aliases, (token_alias){term, kind, last, only_in_names});
}

static slice concatenate(analyzer *self, slice first, slice between, slice second)
{
    size_t length = first.length + between.length + second.length;
    char *bytes = ARENA_ARRAY(&self->strings, char, length);

    memcpy(mempcpy(mempcpy(bytes, first.data, first.length), between.data, between.length),
           second.data, second.length);
    return (slice){bytes, length};
}

static void add_bigram(analyzer *self, slice text)
{
    add_alias(self, word_read(self, text).term, ALIAS_BIGRAM,
              unicode_script_kind(text) != SCRIPT_IDEOGRAPHIC);
}

static void add_bigrams(analyzer *self, slice text)
{
    for (size_t count = 0, first; count < MOST_BIGRAMS && text.length > 0; count++) {
        first = unicode_cluster_length(text);

        size_t second = unicode_cluster_length(slice_after(text, first));

        if (unicode_script_kind(text) == SCRIPT_IDEOGRAPHIC)
            add_alias(self, word_read(self, slice_first(text, first)).term, ALIAS_CHARACTER, true);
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

static void add_form(analyzer *self, slice form)
{
    add_alias(self, concatenate(self, SLICE(FORM_MARK), form, SLICE("")), ALIAS_FORM, false);
}

static void add_word(analyzer *self, slice typed)
{
    token_word read = word_read(self, typed);

    if (read.term.length == 0)
        return;
    VECTOR_PUSH(&self->words, read);
    if (unicode_script_kind(typed) != SCRIPT_SPACED) {
        add_bigrams(self, typed);
        return;
    }
    if (read.kind == WORD_CODE || word_class_is_function(read.kind))
        return;
    if (!slice_is_ascii(read.form) && !slice_equals(read.form, read.plain))
        add_form(self, read.form);
    if (self->rules.habits.overstems)
        add_form(self, read.plain);
    else if (self->rules.is_english && is_derived(&read))
        add_form(self, without_plural(read.plain));
}

static void add_measure(analyzer *self, const measure *found)
{
    for (size_t i = 0; i < found->count; i++) {
        const measure_side *side = &found->sides[i];
        slice number = arena_copy(&self->strings, slice_of(side->number));
        bool has_unit = side->quantity[0] != '\0';
        slice term = has_unit ? arena_copy(&self->strings, slice_of(side->quantity)) : number;

        VECTOR_PUSH(&self->words,
                    (token_word){side->typed, term, term, term,
                                 has_unit || found->count > 1 ? WORD_MEASURE : WORD_CODE});
        if (has_unit)
            add_alias(self, number, ALIAS_NUMBER, false);
        if (unicode_cased_length(side->typed_unit) > 1)
            add_alias(self, word_read(self, side->typed_unit).term, ALIAS_UNIT, false);
        if (i > 0)
            add_alias(self, concatenate(self, slice_of(side[-1].number), SLICE("x"), number),
                      ALIAS_SIZE, false);
    }
}

/* The next run of digits or of letters, which is empty at the end. */
static slice next_part(slice *rest)
{
    while (rest->length > 0 && !ascii_is_digit(rest->data[0]) && unicode_cased_length(*rest) == 0)
        *rest = slice_after(*rest, unicode_step(*rest));

    size_t length = unicode_cased_length(*rest);

    if (length == 0) {
        while (length < rest->length && ascii_is_digit(rest->data[length]))
            length++;
    }

    slice part = slice_first(*rest, length);

    *rest = slice_after(*rest, length);
    return part;
}

static bool is_word(const analyzer *self, slice text)
{
    for (size_t i = 0; i < self->words.count; i++) {
        if (slice_equals(self->words.items[i].typed, text))
            return true;
    }
    return false;
}

static void add_parts(analyzer *self, slice code)
{
    slice parts[MOST_PARTS + 1];
    size_t count = 0;

    while (count <= MOST_PARTS && (parts[count] = next_part(&code)).length > 0)
        count++;
    for (size_t i = 0; count > 1 && count <= MOST_PARTS && i < count; i++) {
        if (parts[i].length >= SHORTEST_PART && !is_word(self, parts[i]))
            add_alias(self, word_read(self, parts[i]).term, ALIAS_PART, true);
        if (i > 0 && count > 2 && parts[i - 1].length + parts[i].length >= SHORTEST_PART)
            add_alias(self, word_join(self, concatenate(self, parts[i - 1], SLICE(""), parts[i])),
                      ALIAS_PAIR, true);
    }
}

static void add_whole(analyzer *self, slice text)
{
    const token_word *words = self->words.items;
    size_t count = self->words.count;
    bool is_code = false;
    bool is_hyphenated = count > 1 && count <= MOST_JOINED_WORDS;

    for (size_t i = 0; i < count; i++) {
        is_code |= words[i].kind == WORD_CODE;
        is_hyphenated &= i == 0 || words[i].typed.data[-1] != '/';
    }
    if (memchr(text.data, ' ', text.length) != NULL || (count == 1 && !is_code))
        return;

    slice joined = is_code || is_hyphenated || words[0].kind == WORD_MEASURE ? word_join(self, text)
                                                                             : SLICE("");

    if (!slice_equals(joined, words[0].term))
        add_alias(self, joined, ALIAS_JOINED, false);
    if (is_code && (count > 1 || !value_is_number(words[0].term)))
        add_parts(self, text);
}

token_reading analyzer_read(analyzer *self, const text_token *which)
{
    const char *text_end = which->text.data + which->text.length;
    const char *done = which->text.data;
    measure found;

    arena_reset(&self->strings);
    self->words.count = 0;
    self->aliases.count = 0;
    if (which->piece_count == 0)
        add_bigram(self, which->text);
    for (size_t i = 0; i < which->piece_count; i++) {
        slice piece = which->pieces[i];

        if (piece.data < done)
            continue;
        done = piece.data + piece.length;
        if (ascii_is_digit(piece.data[0]) &&
            measure_read(&found, &self->measures,
                         (slice){piece.data, (size_t)(text_end - piece.data)}) &&
            found.length >= piece.length) {
            add_measure(self, &found);
            done = piece.data + found.length;
        } else {
            add_word(self, piece);
        }
    }
    /* In `built-in`, nothing is in anything. */
    for (size_t i = 0; self->words.count > 1 && i < self->words.count; i++) {
        if (self->words.items[i].kind == WORD_FILLER)
            self->words.items[i].kind = WORD_PLAIN;
    }
    if (self->words.count > 0) {
        if (done < text_end)
            add_alias(self,
                      concatenate(self, self->words.items[self->words.count - 1].plain, SLICE(""),
                                  (slice){done, (size_t)(text_end - done)}),
                      ALIAS_SIGNED, false);
        add_whole(self, which->text);
    }
    return (token_reading){self->words.items, self->words.count, self->aliases.items,
                           self->aliases.count};
}
