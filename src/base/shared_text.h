/* A counted buffer, so that a large answer can be sent to many without a copy. Its text changes
 * only while it has one holder. */
#ifndef AISLE_BASE_SHARED_TEXT_H
#define AISLE_BASE_SHARED_TEXT_H

#include "base/buffer.h"

#include <stdatomic.h>

typedef struct shared_text {
    atomic_size_t holders;
    buffer text;
    _Atomic(buffer *) packed; /* NULL until some holder has compressed the text */
} shared_text;

shared_text *shared_text_retain(shared_text *self);

/* Takes NULL. */
void shared_text_release(shared_text *self);

/* Takes the caller's hold, or NULL. The result is empty, and keeps the memory if it can. */
shared_text *shared_text_for_writing(shared_text *self);

/* Takes the buffer. If another holder was first, that one's stays. */
void shared_text_keep_packed(shared_text *self, buffer packed);

#endif
