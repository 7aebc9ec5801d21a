#include "query/name_query.h"

#include "text/unicode.h"

enum { ONE_TYPO_LETTERS = 4, TWO_TYPO_LETTERS = 8, MOST_NEAR_WORDS = 256 };

static void visit_word(analyzer *reader, slice typed, name_word_visitor visit, void *context)
{
    slice plain = typed.length > 0 ? analyzer_word(reader, typed).plain : typed;

    if (plain.length > 0)
        visit(context, typed, plain);
}

void name_visit_words(analyzer *reader, slice name, name_word_visitor visit, void *context)
{
    token_list tokens = analyzer_split(reader, name);
    slice word = {0};

    for (const text_token *each = tokens.items; each < tokens.items + tokens.count; each++) {
        for (size_t i = 0; i < each->piece_count; i++) {
            slice piece = each->pieces[i];

            if (word.length > 0 && piece.data == word.data + word.length &&
                unicode_script_kind(word) != SCRIPT_SPACED &&
                unicode_script_kind(piece) != SCRIPT_SPACED) {
                word.length += piece.length;
                continue;
            }
            visit_word(reader, word, visit, context);
            word = piece;
        }
    }
    visit_word(reader, word, visit, context);
}

typedef struct query_builder {
    name_query made;
    arena *pool;
} query_builder;

static void add_word(void *context, slice typed, slice plain)
{
    query_builder *builder = context;
    slice *start = ARENA_NEW(builder->pool, slice);

    (void)typed;
    *start = arena_copy(builder->pool, plain);
    builder->made.words[builder->made.count++] = (slice_list){start, 1};
}

name_query name_query_read(analyzer *reader, slice text, arena *pool)
{
    query_builder builder = {{reader, ARENA_ZEROED(pool, slice_list, text.length), 0}, pool};

    text = slice_trim(text);
    name_visit_words(reader, text, add_word, &builder);

    /* Text without words finds nothing, as a word that has no starts. */
    if (builder.made.count == 0 && text.length > 0 && !slice_is(text, "*"))
        builder.made.count = 1;
    return builder.made;
}

int typos_allowed(slice plain)
{
    size_t letters = unicode_character_count(plain);

    for (size_t i = 0; i < plain.length; i++) {
        if (ascii_is_digit(plain.data[i]))
            return 0;
    }
    if (unicode_script_kind(plain) != SCRIPT_SPACED)
        return 0;
    return (letters >= ONE_TYPO_LETTERS) + (letters >= TWO_TYPO_LETTERS);
}

bool name_query_loosen(name_query *self, lexicon_list known, int edits, arena *pool)
{
    bool has_grown = false;

    for (slice_list *word = self->words; word < self->words + self->count; word++) {
        if (word->count == 0 || typos_allowed(word->items[0]) < edits)
            continue;

        lexicon_matches near = lexicon_matches_make(MOST_NEAR_WORDS, pool);

        lexicon_near(&near, known, word->items[0], edits, true);

        slice *starts = ARENA_ARRAY(pool, slice, near.count + 1);
        size_t count = 1;

        starts[0] = word->items[0];
        for (size_t i = 0; i < near.count; i++) {
            if (near.items[i].edits > 0)
                starts[count++] = near.items[i].word.plain;
        }
        has_grown |= count > word->count;
        *word = (slice_list){starts, count};
    }
    return has_grown;
}
