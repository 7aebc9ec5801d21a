/* Writes a text with the caller's tags around its matches. Nothing is escaped: as Algolia's widgets
 * expect, they do that themselves, and then replace the tags that they chose. */
#ifndef AISLE_ALGOLIA_MARKED_TEXT_H
#define AISLE_ALGOLIA_MARKED_TEXT_H

#include "base/json.h"
#include "search/marks.h"

typedef struct mark_style {
    slice before;
    slice after;
    slice ellipsis;
} mark_style;

/* From highlightPreTag, highlightPostTag and snippetEllipsisText. */
status mark_style_read(mark_style *out, json_object *query, error *err);

/* A JSON string of `shown`, which is `text` or a part of it. */
void marked_text_write(buffer *out, const mark_style *style, slice text, slice shown,
                       mark_list marks);

/* So many words of the text, around the marks that are of the most words of the query. In a script
 * without spaces, each character is a word. */
slice marked_text_snippet(slice text, mark_list marks, size_t words);

#endif
