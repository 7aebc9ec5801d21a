/* CommonMark, through libcmark. */
#ifndef AISLE_NAVIGATION_MARKDOWN_H
#define AISLE_NAVIGATION_MARKDOWN_H

#include "base/buffer.h"

/* Raw HTML is left out, and so is the address of a link that could run a script. STATUS_TOO_LARGE:
 * its links would make it very much longer. The caller frees *out, which is NULL after a failure.
 */
status markdown_to_html(char **out, slice text, error *err);

/* Appends the plain text of the first heading, if the text has one. */
void markdown_write_heading(buffer *out, slice text);

#endif
