/* What else measures, codes and hyphenated words are known by. */
#include "text/analyzer_parts.h"
#include "text/unicode.h"
#include "text/value_key.h"

/* Shorter parts would make `A4` a hit for `4`. */
enum { SHORTEST_PART = 3, MOST_PARTS = 10, MOST_JOINED_WORDS = 3 };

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

/* What follows the first `whole` digits of a number or a quantity, as a fraction by itself. */
static void add_fraction(analyzer *self, slice text, size_t whole)
{
    token_add_alias(
        self, token_concatenate(self, SLICE(UNSURE_MARK), SLICE("0"), slice_after(text, whole)),
        ALIAS_FRACTION, false);
}

static void add_other_readings(analyzer *self, const measure_side *side, slice number, slice term)
{
    static const char zeros[] = "00000000000000000000";
    size_t whole = strcspn(side->number.digits, ".");
    slice typed = slice_first(side->typed, side->number.length);

    if (side->number.may_be_two) {
        token_add_alias(self, slice_first(number, whole), ALIAS_WHOLE, false);
        if (term.length > number.length && slice_starts_with(term, number))
            add_fraction(self, term, whole);
        add_fraction(self, number, whole);
    }
    if (side->number.spare_zeros > 0 && side->unit == NULL)
        token_add_form(self, token_concatenate(self, number, SLICE(""),
                                               (slice){zeros, side->number.spare_zeros}));
    if (typed.data[0] == '.')
        token_add_alias(self, arena_copy(&self->strings, slice_after(typed, 1)), ALIAS_PART, true);
    if (side->in_thousands)
        token_add_alias(self, token_concatenate(self, typed, SLICE("k"), SLICE("")), ALIAS_PART,
                        true);
}

void token_add_measure(analyzer *self, const measure *found)
{
    for (size_t i = 0; i < found->count; i++) {
        const measure_side *side = &found->sides[i];
        slice number = arena_copy(&self->strings, slice_of(side->number.digits));
        bool has_unit = side->quantity[0] != '\0';
        slice term = has_unit ? arena_copy(&self->strings, slice_of(side->quantity)) : number;

        VECTOR_PUSH(&self->words,
                    (token_word){side->typed, term, term, term,
                                 has_unit || found->count > 1 ? WORD_MEASURE : WORD_CODE});
        if (has_unit)
            token_add_alias(self, number, ALIAS_NUMBER, false);
        for (slice rest = side->typed_unit, name; (name = next_part(&rest)).length > 1;)
            token_add_alias(self, word_read(self, name).term, ALIAS_UNIT, false);
        if (i == 0)
            add_other_readings(self, side, number, term);
        else
            token_add_alias(
                self, token_concatenate(self, slice_of(side[-1].number.digits), SLICE("x"), number),
                ALIAS_SIZE, false);
    }
}

static bool is_word(const analyzer *self, slice text)
{
    for (size_t i = 0; i < self->words.count; i++) {
        if (slice_equals(self->words.items[i].typed, text))
            return true;
    }
    return false;
}

/* Every pair has a term, or `A100C2` would be all that `A100C9` is. */
static void add_pair(analyzer *self, slice first, slice second)
{
    slice term = first.length + second.length >= SHORTEST_PART
                     ? word_join(self, token_concatenate(self, first, SLICE(""), second))
                     : SLICE("");

    if (term.length == 0)
        term = token_concatenate(
            self, SLICE(UNSURE_MARK), SLICE(""),
            word_read(self, token_concatenate(self, first, SLICE("-"), second)).term);
    token_add_alias(self, term, ALIAS_PAIR, true);
}

static void add_parts(analyzer *self, slice code)
{
    slice parts[MOST_PARTS + 1];
    size_t count = 0;

    while (count <= MOST_PARTS && (parts[count] = next_part(&code)).length > 0)
        count++;
    for (size_t i = 0; count > 1 && count <= MOST_PARTS && i < count; i++) {
        if (parts[i].length >= SHORTEST_PART && !is_word(self, parts[i]))
            token_add_alias(self, word_read(self, parts[i]).term, ALIAS_PART, true);
        if (i > 0 && count > 2)
            add_pair(self, parts[i - 1], parts[i]);
    }
}

void token_add_whole(analyzer *self, slice text)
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
        token_add_alias(self, joined, ALIAS_JOINED, false);
    if (is_code && (count > 1 || !value_is_number(words[0].term)))
        add_parts(self, text);
}
