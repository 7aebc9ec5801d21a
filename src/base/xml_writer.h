/* Writes XML that is well-formed whatever the names and the text hold. */
#ifndef AISLE_BASE_XML_WRITER_H
#define AISLE_BASE_XML_WRITER_H

#include "base/json.h"

/* An element's text. A character that XML has no way to write becomes a space. */
void xml_write_text(buffer *out, slice text);

/* A whole document. A member becomes an element of its name or, if that is no plain name,
 * `<entry key="NAME">`. An array has an `<item>` for each value, and `null` is `nil="true"`.
 * `space` is the default namespace, or NULL. */
void xml_write_document(buffer *out, const char *root, const char *space, json_object *value);

#endif
