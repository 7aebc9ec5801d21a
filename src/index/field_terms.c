#include "index/field_terms.h"

#include "index/scoring.h"

enum { LONGEST_BRAND = 8 };

/* False if the text is the last one again. */
static bool take_text(field_terms *self, slice text)
{
    if (slice_equals(text, buffer_slice(&self->text)))
        return false;
    field_terms_forget(self);
    buffer_append(&self->text, text);
    memset(buffer_reserve(&self->text, MEMO_PADDING), 0, MEMO_PADDING);
    return true;
}

bool field_terms_read_prose(field_terms *self, term_memo *memo, slice text)
{
    if (!take_text(self, text))
        return false;

    token_list tokens = analyzer_split(memo->words, buffer_slice(&self->text));

    for (size_t i = 0; i < tokens.count; i++) {
        memo_token read = term_memo_read(memo, &tokens.items[i]);

        self->length += read.word_count;
        VECTOR_RESERVE(&self->terms, read.common_count);
        for (size_t at = 0; at < read.common_count; at++)
            self->terms.items[self->terms.count++] =
                memo->token_terms.items[read.first_term + at].number;
    }
    return true;
}

/* Only the whole brand is the brand: its words may be common ones. */
static void mark_brand(field_terms *self, const field_terms *brand)
{
    size_t length = brand != NULL ? brand->entries.count : 0;

    for (size_t at = 0; length > 0 && length <= LONGEST_BRAND && at + length <= self->entries.count;
         at++) {
        if (self->entries.items[at] != brand->entries.items[0] ||
            memcmp(self->entries.items + at, brand->entries.items, length * sizeof(uint32_t)) != 0)
            continue;
        for (size_t i = at; i < at + length; i++)
            self->words.items[i].is_brand = self->entries.items[i] != MEMO_NO_ENTRY;
    }
}

static void add_token(field_terms *self, const term_memo *memo, slice text, memo_token read)
{
    /* A bridge has no word of its own, and goes with the one before. */
    size_t first_word = self->words.count - (read.word_count == 0 && self->words.count > 0);

    for (size_t i = 0; i < read.word_count; i++) {
        memo_word each = memo->token_words.items[read.first_word + i];

        VECTOR_PUSH(&self->words, (phrase_word){{text.data + each.start, each.length},
                                                each.kind,

                                                .position = (uint32_t)self->length});
        self->length += !word_class_is_function(each.kind);
        VECTOR_PUSH(&self->entries, each.entry);
    }
    for (size_t i = 0; self->words.count > 0 && i < read.term_count; i++) {
        memo_term each = memo->token_terms.items[read.first_term + i];

        VECTOR_PUSH(&self->terms, each.number);
        VECTOR_PUSH(&self->owners, (term_owner){(uint32_t)(first_word + each.word), each.is_part});
    }
}

static void mark_terms(field_terms *self)
{
    VECTOR_RESERVE(&self->marks, self->terms.count);
    self->marks.count = self->terms.count;
    for (size_t i = 0; i < self->terms.count; i++) {
        term_owner owner = self->owners.items[i];
        const phrase_word *of = &self->words.items[owner.word];
        word_role role = owner.is_part ? MINIMUM(of->role, ROLE_QUALIFIER) : of->role;

        self->marks.items[i] =
            (uint8_t)(role << IMPACT_ROLE_SHIFT | of->position % IMPACT_POSITIONS);
    }
}

void field_terms_read_name(field_terms *self, term_memo *memo, slice text, const field_terms *brand)
{
    if (!take_text(self, text))
        return;

    token_list tokens = analyzer_split(memo->words, buffer_slice(&self->text));

    for (size_t i = 0; i < tokens.count; i++)
        add_token(self, memo, tokens.items[i].text, term_memo_read(memo, &tokens.items[i]));
    mark_brand(self, brand);
    phrases_read(self->words.items, self->words.count, analyzer_habits(memo->words), true);
    mark_terms(self);
}

void field_terms_forget(field_terms *self)
{
    buffer_clear(&self->text);
    self->terms.count = 0;
    self->owners.count = 0;
    self->marks.count = 0;
    self->words.count = 0;
    self->entries.count = 0;
    self->length = 0;
}

void field_terms_free(field_terms *self)
{
    buffer_free(&self->text);
    free(self->terms.items);
    free(self->owners.items);
    free(self->marks.items);
    free(self->words.items);
    free(self->entries.items);
}
