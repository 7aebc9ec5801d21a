#include "base/shared_text.h"

static void free_packed(buffer *packed)
{
    if (packed != NULL)
        buffer_free(packed);
    free(packed);
}

shared_text *shared_text_retain(shared_text *self)
{
    self->holders++;
    return self;
}

void shared_text_release(shared_text *self)
{
    if (self == NULL || --self->holders > 0)
        return;
    free_packed(self->packed);
    buffer_free(&self->text);
    free(self);
}

shared_text *shared_text_for_writing(shared_text *self)
{
    if (self == NULL || self->holders > 1) {
        shared_text_release(self);
        self = NEW(shared_text);
        self->holders = 1;
    }
    free_packed(atomic_exchange(&self->packed, NULL));
    buffer_clear(&self->text);
    return self;
}

void shared_text_keep_packed(shared_text *self, buffer packed)
{
    buffer *kept = NEW(buffer);
    buffer *none = NULL;

    *kept = packed;
    if (!atomic_compare_exchange_strong(&self->packed, &none, kept))
        free_packed(kept);
}
