/* Thai has several spellings that look the same: its marks are typed in any order, and sara am also
 * as nikhahit and sara aa. */
#ifndef AISLE_TEXT_THAI_H
#define AISLE_TEXT_THAI_H

#include "base/buffer.h"

/* Of the text's first character. */
bool thai_starts(slice text);

/* The bytes of the first character with its marks and its sara am, however that is spelt. */
size_t thai_cluster_length(slice text);

/* Appends the text in the standard spelling, which has as many such clusters. */
void thai_mend(buffer *out, slice text);

#endif
