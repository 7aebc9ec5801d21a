/* A counted buffer, so that a large answer can be sent to many without a copy. It changes only
 * while it has one holder. */
#ifndef AISLE_BASE_SHARED_TEXT_H
#define AISLE_BASE_SHARED_TEXT_H

#include "base/buffer.h"

#include <stdatomic.h>

typedef struct shared_text {
    atomic_size_t holders;
    buffer text;
} shared_text;

static inline shared_text *shared_text_retain(shared_text *self)
{
    self->holders++;
    return self;
}

/* Takes NULL. */
static inline void shared_text_release(shared_text *self)
{
    if (self == NULL || --self->holders > 0)
        return;
    buffer_free(&self->text);
    free(self);
}

/* Takes the caller's hold, or NULL. The result is empty, and keeps the memory if it can. */
static inline shared_text *shared_text_for_writing(shared_text *self)
{
    if (self == NULL || self->holders > 1) {
        shared_text_release(self);
        self = NEW(shared_text);
        self->holders = 1;
    }
    buffer_clear(&self->text);
    return self;
}

#endif
