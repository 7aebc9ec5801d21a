/* Gathers the word breaker's pieces into tokens. */
#include "text/analyzer_parts.h"
#include "text/unicode.h"

static const char *end_of(slice text)
{
    return text.data + text.length;
}

static bool is_unspaced(slice piece)
{
    return (signed char)piece.data[0] < 0 && unicode_script_kind(piece) != SCRIPT_SPACED;
}

static bool is_joiner(char byte)
{
    return byte == '-' || byte == '.' || byte == '/' || byte == '_';
}

/* `c++`, `c#` and `s9+`, but not `cup+saucer`. */
static const char *after_signs(const char *end, const char *text_end)
{
    const char *after = end;

    while (after < text_end && after < end + 2 && (*after == '+' || *after == '#'))
        after++;
    return after < text_end && (ascii_is_letter(*after) || ascii_is_digit(*after)) ? end : after;
}

/* Steps over one word or one measure, and returns where it ends. */
static const char *take_item(size_t *at, analyzer *self, slice_list pieces, const char *text_end)
{
    slice first = pieces.items[(*at)++];
    measure found;

    if (!ascii_is_digit(first.data[0]) ||
        !measure_read(&found, &self->measures,
                      (slice){first.data, (size_t)(text_end - first.data)}))
        return end_of(first);
    while (*at < pieces.count && pieces.items[*at].data < first.data + found.length)
        ++*at;
    return MAXIMUM(first.data + found.length, end_of(pieces.items[*at - 1]));
}

static text_token bridge_between(slice left, slice right)
{
    size_t step = unicode_cluster_length(left);

    for (; step < left.length; step = unicode_cluster_length(left))
        left = slice_after(left, step);
    return (text_token){.text = {left.data, left.length + unicode_cluster_length(right)}};
}

token_list analyzer_split(analyzer *self, slice text)
{
    slice_list pieces = word_breaker_split(self->breaker, text);
    const char *text_end = pieces.count > 0 ? end_of(text) : NULL;
    size_t count = 0;

    self->tokens.count = 0;
    VECTOR_RESERVE(&self->tokens, 2 * pieces.count);
    for (size_t at = 0; at < pieces.count;) {
        const slice *first = &pieces.items[at];
        const char *end = take_item(&at, self, pieces, text_end);

        if (is_unspaced(*first)) {
            self->tokens.items[count++] = (text_token){*first, first, 1};
            if (at < pieces.count && first[1].data == end && is_unspaced(first[1]))
                self->tokens.items[count++] = bridge_between(first[0], first[1]);
            continue;
        }
        for (size_t items = 1;
             at < pieces.count && is_joiner(*end) && pieces.items[at].data == end + 1 &&
             items < TOKEN_MAX_WORDS && !is_unspaced(pieces.items[at]);
             items++)
            end = take_item(&at, self, pieces, text_end);
        if (end < text_end && (*end == '+' || *end == '#'))
            end = after_signs(end, text_end);
        self->tokens.items[count++] = (text_token){{first->data, (size_t)(end - first->data)},
                                                   first,
                                                   (uint32_t)(pieces.items + at - first)};
    }
    self->tokens.count = count;
    return (token_list){self->tokens.items, count};
}
