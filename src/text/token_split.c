/* Gathers the word breaker's pieces into tokens. */
#include "text/analyzer_parts.h"
#include "text/thai.h"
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

/* `.065`, but not `No.5` or `...5`. */
static bool has_point(slice number, slice text)
{
    const char *point = number.data - 1;

    return number.data > text.data && *point == '.' &&
           (point == text.data || point[-1] == ' ' || point[-1] == '(');
}

/* In `#8 1/2 in.`, the 8 is a gauge. */
static bool is_numbered(const measure *found, slice text)
{
    const measure_side *first = &found->sides[0];

    return first->typed.data > text.data && first->typed.data[-1] == '#' &&
           memchr(first->typed.data, ' ', first->number.length) != NULL;
}

static slice take_number(size_t *at, analyzer *self, slice_list pieces, slice text)
{
    slice first = pieces.items[*at - 1];
    const char *start = first.data - has_point(first, text);
    measure found;

    if (!measure_read(&found, &self->measures, (slice){start, (size_t)(end_of(text) - start)}) ||
        is_numbered(&found, text))
        return first;
    while (*at < pieces.count && pieces.items[*at].data < start + found.length)
        ++*at;
    return (slice){start, MAXIMUM(found.length, (size_t)(end_of(pieces.items[*at - 1]) - start))};
}

/* Steps over one word or one measure. */
static inline slice take_item(size_t *at, analyzer *self, slice_list pieces, slice text)
{
    slice first = pieces.items[(*at)++];

    return numeral_may_start(first) ? take_number(at, self, pieces, text) : first;
}

static text_token bridge_between(slice left, slice right)
{
    size_t step = thai_cluster_length(left);

    for (; step < left.length; step = thai_cluster_length(left))
        left = slice_after(left, step);
    return (text_token){.text = {left.data, left.length + thai_cluster_length(right)}};
}

/* Of the `w/` or `w/o` that starts at this piece, which a slash follows. `W/D` is neither. */
static size_t with_length(const slice *first, const slice *pieces_end)
{
    if (!slice_is_ignoring_case(*first, "w"))
        return 0;
    if (first + 1 == pieces_end || first[1].data != first->data + 2 || first[1].length > 1 ||
        ascii_is_digit(first[1].data[0]))
        return strlen("w/");
    return ascii_lower(first[1].data[0]) == 'o' ? strlen("w/o") : 0;
}

/* Takes in what is joined to the token's first item, and returns where that ends. */
static const char *take_joined(size_t *at, analyzer *self, slice_list pieces, slice text,
                               slice item)
{
    const char *end = end_of(item);
    size_t with = *end == '/' && item.length == 1
                      ? with_length(&pieces.items[*at - 1], pieces.items + pieces.count)
                      : 0;

    if (with > 0) {
        *at += with > strlen("w/");
        return item.data + with;
    }
    for (size_t items = 1;
         *at < pieces.count && is_joiner(*end) && pieces.items[*at].data == end + 1 &&
         items < TOKEN_MAX_WORDS && !is_unspaced(pieces.items[*at]);
         items++)
        end = end_of(take_item(at, self, pieces, text));
    return end < end_of(text) && (*end == '+' || *end == '#') ? after_signs(end, end_of(text))
                                                              : end;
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
        slice item = take_item(&at, self, pieces, text);
        const char *end = end_of(item);

        if (is_unspaced(*first)) {
            self->tokens.items[count++] = (text_token){*first, first, 1};
            if (at < pieces.count && first[1].data == end && is_unspaced(first[1]))
                self->tokens.items[count++] = bridge_between(first[0], first[1]);
            continue;
        }
        if (end < text_end && *end != ' ')
            end = take_joined(&at, self, pieces, text, item);
        self->tokens.items[count++] = (text_token){
            {item.data, (size_t)(end - item.data)}, first, (uint32_t)(pieces.items + at - first)};
    }
    self->tokens.count = count;
    return (token_list){self->tokens.items, count};
}
