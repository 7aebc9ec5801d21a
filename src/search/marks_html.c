#include "search/marks_html.h"

#include "base/json_writer.h"

static const char *entity_of(char byte)
{
    switch (byte) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    default:
        return NULL;
    }
}

static void append_escaped(buffer *html, const char *start, const char *end)
{
    for (; start < end; start++) {
        const char *entity = entity_of(*start);

        if (entity != NULL)
            buffer_append_string(html, entity);
        else
            buffer_append_byte(html, *start);
    }
}

void marks_write_html(buffer *out, slice text, slice shown, mark_list marks)
{
    const char *done = shown.data;
    const char *end = shown.data + shown.length;
    buffer html = {0};

    buffer_append_string(&html, shown.data > text.data ? "…" : "");
    for (size_t i = 0; i < marks.count; i++) {
        slice marked = marks.items[i].text;
        const char *first = MAXIMUM(marked.data, done);
        const char *last = MINIMUM(marked.data + marked.length, end);

        if (first >= last)
            continue;
        append_escaped(&html, done, first);
        buffer_append_string(&html, "<mark>");
        append_escaped(&html, first, last);
        buffer_append_string(&html, "</mark>");
        done = last;
    }
    append_escaped(&html, done, end);
    buffer_append_string(&html, end < text.data + text.length ? "…" : "");
    json_write_string(out, buffer_slice(&html));
    buffer_free(&html);
}
