/* A category's name in URLs. It follows from the category's key alone.
 *
 *   TV > LED Panels          tv--led-panels             plain words, spelled out in full
 *   Home > Pots & Pans       pots-pans-0123456789ab     any other: the name, and a hash of the path
 */
#ifndef AISLE_NAVIGATION_CATEGORY_SLUG_H
#define AISLE_NAVIGATION_CATEGORY_SLUG_H

#include "base/buffer.h"

/* Of a path as someone typed it. Nothing is appended if it has no level. */
void category_key_write(buffer *out, slice typed_path);

void category_slug_write(buffer *out, slice key);

/* The part that tells it from every other: its hash, if it has one. So a link outlasts a change in
 * how ICU spells a script in Latin letters. */
slice category_slug_identity(slice slug);

#endif
