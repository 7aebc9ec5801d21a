/* Marked text as HTML that is safe in an element and in a quoted attribute. */
#ifndef AISLE_SEARCH_MARKS_HTML_H
#define AISLE_SEARCH_MARKS_HTML_H

#include "search/marks.h"

/* Appends it as a JSON string. `shown` is the text or a part of it, and then gets ellipses. */
void marks_write_html(buffer *out, slice text, slice shown, mark_list marks);

#endif
