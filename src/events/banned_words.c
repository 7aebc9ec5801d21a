#include "events/banned_words.h"

#include "text/unicode.h"

/* In folded case, with one space before, between and after its words. */
static slice spell_words(buffer *out, slice text)
{
    buffer folded = {0};

    unicode_fold_case(&folded, text);
    buffer_append_byte(&folded, ' ');
    buffer_clear(out);
    buffer_append_byte(out, ' ');
    for (size_t i = 0; i < folded.length; i++) {
        char byte = folded.data[i];

        if ((signed char)byte < 0 || ascii_is_letter(byte) || ascii_is_digit(byte))
            buffer_append_byte(out, byte);
        else if (out->data[out->length - 1] != ' ')
            buffer_append_byte(out, ' ');
    }
    buffer_free(&folded);
    return buffer_slice(out);
}

void banned_words_add(banned_words *self, json_object *listed)
{
    for (size_t i = 0; i < listed_count(listed); i++) {
        slice spaced = spell_words(&self->scratch, json_slice(listed_item(listed, i)));
        slice bare = slice_trim(spaced);

        /* Where a script has no spaces, a word may be anywhere. */
        if (bare.length > 0)
            string_table_add(&self->phrases,
                             unicode_script_kind(bare) == SCRIPT_SPACED ? spaced : bare);
    }
}

bool banned_words_are_in(banned_words *self, slice query)
{
    slice words = spell_words(&self->scratch, query);

    for (size_t i = 0; i < string_table_count(&self->phrases); i++) {
        slice phrase = string_table_get(&self->phrases, i);

        if (memmem(words.data, words.length, phrase.data, phrase.length) != NULL)
            return true;
    }
    return false;
}

void banned_words_free(banned_words *self)
{
    string_table_free(&self->phrases);
    buffer_free(&self->scratch);
}
