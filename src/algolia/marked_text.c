#include "algolia/marked_text.h"

#include "base/json_writer.h"
#include "search/parameter.h"
#include "text/unicode.h"

enum { LONGEST_TAG = 100 };

static status read_tag(slice *out, json_object *query, const char *name, error *err)
{
    status result = parameter_text(out, query, name, err);

    if (result == STATUS_OK && out->length > LONGEST_TAG)
        return error_set(err, STATUS_INVALID, "%s is longer than %d bytes; shorten it", name,
                         LONGEST_TAG);
    return result;
}

status mark_style_read(mark_style *out, json_object *query, error *err)
{
    status result;

    *out = (mark_style){SLICE("<em>"), SLICE("</em>"), SLICE("…")};
    if ((result = read_tag(&out->before, query, "highlightPreTag", err)) != STATUS_OK ||
        (result = read_tag(&out->after, query, "highlightPostTag", err)) != STATUS_OK)
        return result;
    return read_tag(&out->ellipsis, query, "snippetEllipsisText", err);
}

static const char *end_of(slice text)
{
    return text.data + text.length;
}

static slice stretch(const char *start, const char *end)
{
    return (slice){start, (size_t)(end - start)};
}

void marked_text_write(buffer *out, const mark_style *style, slice text, slice shown,
                       mark_list marks)
{
    const char *done = shown.data;
    buffer made = {0};

    if (shown.data > text.data)
        buffer_append(&made, style->ellipsis);
    for (size_t i = 0; i < marks.count; i++) {
        const char *first = MAXIMUM(marks.items[i].text.data, done);
        const char *last = MINIMUM(end_of(marks.items[i].text), end_of(shown));

        if (first >= last)
            continue;
        buffer_append(&made, stretch(done, first));
        buffer_append(&made, style->before);
        buffer_append(&made, stretch(first, last));
        buffer_append(&made, style->after);
        done = last;
    }
    buffer_append(&made, stretch(done, end_of(shown)));
    if (end_of(shown) < end_of(text))
        buffer_append(&made, style->ellipsis);
    json_write_string(out, buffer_slice(&made));
    buffer_free(&made);
}

typedef VECTOR(mark) word_vector;

static void split_words(word_vector *out, slice text)
{
    bool may_join = false;

    while (text.length > 0) {
        slice next = slice_first(text, unicode_cluster_length(text));
        bool is_space = ascii_is_space(next.data[0]);
        bool is_spaced = slice_is_ascii(next) || unicode_script_kind(next) == SCRIPT_SPACED;

        if (!is_space && may_join && is_spaced)
            out->items[out->count - 1].text.length += next.length;
        else if (!is_space)
            VECTOR_PUSH(out, (mark){next, 0});
        may_join = !is_space && is_spaced;
        text = slice_after(text, next.length);
    }
}

/* Gives each word the bits of the marks that touch it. */
static void lay_marks(word_vector *words, mark_list marks)
{
    size_t first = 0;

    for (const mark *each = marks.items; each < marks.items + marks.count; each++) {
        while (first < words->count && end_of(words->items[first].text) <= each->text.data)
            first++;
        for (size_t at = first;
             at < words->count && words->items[at].text.data < end_of(each->text); at++)
            words->items[at].words |= each->words;
    }
}

/* The first word of the best window, which has its marks in the middle. */
static size_t best_start(const word_vector *words, size_t width)
{
    size_t best = 0;
    int most = 0;

    for (size_t first = 0; first < words->count; first++) {
        size_t end = MINIMUM(first + width, words->count);
        size_t last = first;
        uint64_t seen = 0;

        for (size_t at = first; words->items[first].words != 0 && at < end; at++) {
            last = (words->items[at].words & ~seen) != 0 ? at : last;
            seen |= words->items[at].words;
        }
        if (__builtin_popcountll(seen) > most) {
            most = __builtin_popcountll(seen);
            best = first - MINIMUM(first, (width - (last - first + 1)) / 2);
        }
    }
    return MINIMUM(best, words->count - width);
}

slice marked_text_snippet(slice text, mark_list marks, size_t words)
{
    word_vector all = {0};

    split_words(&all, text);
    if (all.count > words) {
        lay_marks(&all, marks);

        const mark *first = &all.items[best_start(&all, words)];

        text = stretch(first->text.data, end_of(first[words - 1].text));
    }
    free(all.items);
    return text;
}
