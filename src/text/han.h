/* Chinese is compared in simplified characters. */
#ifndef AISLE_TEXT_HAN_H
#define AISLE_TEXT_HAN_H

#include "base/buffer.h"

/* In place, and a character at a time, by ICU's table. */
void han_simplify(buffer *text);

#endif
