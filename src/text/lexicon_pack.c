#include "text/lexicon_pack.h"

void lexicon_pack(buffer *out, const lexicon *words)
{
    for (const lexicon_word *word = words->words; word < words->words + words->count; word++) {
        lexicon_write_entry(out, word->plain, word->form);
        buffer_append_byte(out, '\0');
        buffer_append_integer(out, word->named);
        buffer_append_byte(out, '\0');
    }
}

lexicon *lexicon_unpack(slice bytes)
{
    lexicon_builder *builder = lexicon_builder_new();
    slice plain;
    slice form;
    slice digits;
    int64_t named;

    while (slice_split(&plain, &bytes, '\0') && slice_split(&form, &bytes, '\0') &&
           slice_split(&digits, &bytes, '\0') && slice_to_integer(&named, digits))
        lexicon_builder_add(builder, (slice){plain.data, plain.length + 1 + form.length},
                            (uint32_t)named);
    return lexicon_builder_finish(builder);
}
