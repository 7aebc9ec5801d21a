/* A page as a file: YAML, JSON, or Markdown with the other members as front matter. */
#ifndef AISLE_NAVIGATION_PAGE_FILE_H
#define AISLE_NAVIGATION_PAGE_FILE_H

#include "base/json.h"

/* "-" is standard input, and `encoding` may be NULL. Markdown without a title gets its first
 * heading. The caller puts *out whatever comes of it. */
status page_file_read(json_object **out, const char *path, const char *encoding, error *err);

/* As Markdown, which reads back as the same page. */
void page_file_write(buffer *out, json_object *page);

#endif
