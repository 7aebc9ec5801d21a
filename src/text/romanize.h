/* Spells a short text of any script in ASCII, by ICU's rules. */
#ifndef AISLE_TEXT_ROMANIZE_H
#define AISLE_TEXT_ROMANIZE_H

#include "base/buffer.h"

/* The text is in folded case. What has no such spelling becomes a space, and the end of a long text
 * is left out. Any thread may call it. */
void romanize(buffer *out, slice text);

#endif
