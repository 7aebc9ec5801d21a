#include "search/open_word.h"

#include "text/unicode.h"

/* As in a search, `41007` is `410-07`, but `48` is not `4-8`. */
enum { LONGEST_NUMBER_DIGITS = 4 };

typedef struct piece_list {
    slice *items;
    size_t count;
    size_t last_token; /* its first piece */
} piece_list;

static const char *end_of(slice text)
{
    return text.data + text.length;
}

static piece_list pieces_of(analyzer *reader, slice text, arena *pool)
{
    token_list tokens = analyzer_split(reader, text);
    piece_list all = {.items = ARENA_ARRAY(pool, slice, text.length)};

    for (const text_token *each = tokens.items; each < tokens.items + tokens.count; each++) {
        all.last_token = each->piece_count > 0 ? all.count : all.last_token;
        for (size_t i = 0; i < each->piece_count; i++)
            all.items[all.count++] = each->pieces[i];
    }
    return all;
}

static bool has_space(const char *start, const char *end)
{
    const slice wide_space = SLICE("\u3000");

    for (; start < end; start++) {
        if (ascii_is_space(*start) ||
            slice_starts_with((slice){start, (size_t)(end - start)}, wide_space))
            return true;
    }
    return false;
}

static bool is_in_number(char byte)
{
    return ascii_is_digit(byte) || byte == '.' || byte == ',' || byte == '/' || byte == '-';
}

static slice leading_number(slice typed)
{
    size_t digits = 0;
    size_t length = 0;
    size_t at = 0;

    for (; at < typed.length && is_in_number(typed.data[at]); at++) {
        digits += ascii_is_digit(typed.data[at]);
        length = ascii_is_digit(typed.data[at]) ? at + 1 : length;
    }

    /* A last mark awaits more digits, unless letters follow as in `20-volt`. */
    length = at == typed.length ? at : length;
    return slice_first(typed, digits > LONGEST_NUMBER_DIGITS ? 0 : length);
}

/* Of the pieces from `first` on, which may be none. */
static open_word open_from(analyzer *reader, slice text, piece_list pieces, size_t first,
                           arena *pool)
{
    open_word word = {.head = text, .whole = text};
    buffer plain = {0};

    if (first > 0)
        word.previous = arena_copy(pool, analyzer_word(reader, pieces.items[first - 1]).plain);
    for (size_t i = first; i < pieces.count; i++) {
        token_word read = analyzer_word(reader, pieces.items[i]);
        bool is_spaced = unicode_script_kind(read.typed) == SCRIPT_SPACED;

        buffer_append(&plain, read.plain);
        word.is_code |= read.kind == WORD_CODE || (is_spaced && i > first);
        if (i > first)
            continue;
        word.head.length = (size_t)(read.typed.data - text.data);
        if (is_spaced && !slice_is_ascii(read.form) && !slice_equals(read.form, read.plain))
            word.form = arena_copy(pool, read.form);
    }
    word.number = leading_number(slice_after(text, word.head.length));
    word.plain = arena_copy(pool, buffer_slice(&plain));
    buffer_free(&plain);
    return word;
}

static bool is_glued_to_previous(piece_list pieces, size_t at)
{
    return at > 0 && end_of(pieces.items[at - 1]) == pieces.items[at].data &&
           unicode_script_kind(pieces.items[at - 1]) != SCRIPT_SPACED;
}

size_t open_words_read(open_word out[MOST_OPEN_WORDS], analyzer *reader, slice text, arena *pool)
{
    piece_list pieces = pieces_of(reader, text, pool);
    size_t count = 0;

    if (pieces.count == 0)
        return 0;

    size_t first = pieces.count - 1;
    slice last = pieces.items[first];
    char final = end_of(text)[-1];

    if (has_space(end_of(last), end_of(text)) || final == '+' || final == '#') {
        if (!ascii_is_space(final))
            text = slice_of(arena_printf(pool, "%.*s ", SLICE_ARGUMENTS(text)));
        out[0] = open_from(reader, text, pieces, pieces.count, pool);
        return 1;
    }
    if (unicode_script_kind(last) == SCRIPT_SPACED) {
        /* `13 m` is a length, but may become `13 mini`. */
        while (first > pieces.last_token &&
               !has_space(end_of(pieces.items[first - 1]), pieces.items[first].data))
            first--;
        out[0] = open_from(reader, text, pieces, first, pool);
        return 1;
    }
    while (pieces.count - first < MOST_OPEN_WORDS - 1 && is_glued_to_previous(pieces, first))
        first--;
    for (; first <= pieces.count; first++)
        out[count++] = open_from(reader, text, pieces, first, pool);
    out[count - 1].is_glued = true;
    return count;
}
