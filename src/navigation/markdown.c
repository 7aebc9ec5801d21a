#include "navigation/markdown.h"

#include <cmark.h>

enum { LONGEST_HTML = MIB, LARGEST_EXPANSION = 64 * MIB };

/* Each `[` may repeat a link's definition, which lies within one paragraph. The library copies it
 * each time and has no limit of its own. */
static size_t bound_expansion(slice text)
{
    size_t brackets = 0;
    size_t longest = 0;
    size_t length = 0;
    bool defines = false;

    for (size_t i = 0; i < text.length; i++)
        brackets += text.data[i] == '[';
    for (slice line; slice_split(&line, &text, '\n');) {
        bool is_blank = line.length == 0 || slice_is(line, "\r");

        length = is_blank ? 0 : length + line.length;
        defines = !is_blank && (defines || memmem(line.data, line.length, "]:", 2) != NULL);
        longest = defines ? MAXIMUM(longest, length) : longest;
    }
    return brackets * longest;
}

status markdown_to_html(char **out, slice text, error *err)
{
    *out = bound_expansion(text) <= LARGEST_EXPANSION
               ? cmark_markdown_to_html(text.data, text.length, CMARK_OPT_VALIDATE_UTF8)
               : NULL;
    if (*out != NULL && strlen(*out) <= LONGEST_HTML)
        return STATUS_OK;
    free(*out);
    *out = NULL;
    return error_set(err, STATUS_TOO_LARGE,
                     "as HTML it could be over 1 MiB; use fewer links, or shorter definitions");
}

void markdown_write_heading(buffer *out, slice text)
{
    if (bound_expansion(text) > LARGEST_EXPANSION)
        return;

    cmark_node *document = cmark_parse_document(text.data, text.length, CMARK_OPT_VALIDATE_UTF8);
    cmark_node *heading = cmark_node_first_child(document);

    while (heading != NULL && cmark_node_get_type(heading) != CMARK_NODE_HEADING)
        heading = cmark_node_next(heading);

    cmark_iter *walk = cmark_iter_new(heading);

    while (walk != NULL && cmark_iter_next(walk) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(walk);

        if (cmark_node_get_type(node) == CMARK_NODE_SOFTBREAK)
            buffer_append_byte(out, ' ');
        else if (cmark_node_get_type(node) != CMARK_NODE_HTML_INLINE)
            buffer_append_string(out, cmark_node_get_literal(node));
    }
    if (walk != NULL)
        cmark_iter_free(walk);
    cmark_node_free(document);
}
