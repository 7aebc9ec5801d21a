#include "cli/sample_related.h"

#include <stdio.h>

/* Empty for a kind that is right below its department. */
static slice aisle_of(const sample_kind *kind)
{
    const char *end = strchr(kind->category, '>');

    return (slice){kind->category, end != NULL ? (size_t)(end - kind->category) : 0};
}

void sample_related_add(buffer *out, sample_related *self, const sample_department *department,
                        const sample_kind *kind, slice id)
{
    size_t own = self->count;

    for (size_t i = 0; i < self->count; i++) {
        const struct sample_latest *other = &self->latest[i];

        if (other->kind == kind)
            own = i;
        else if (other->department == department &&
                 slice_equals(aisle_of(other->kind), aisle_of(kind)))
            buffer_printf(out, "%s%s", out->length > 0 ? "|" : "", other->id);
    }
    ASSERT(own < SAMPLE_MAX_KINDS && id.length < SAMPLE_ID_SIZE);
    self->count += own == self->count;
    self->latest[own].department = department;
    self->latest[own].kind = kind;
    snprintf(self->latest[own].id, SAMPLE_ID_SIZE, "%.*s", SLICE_ARGUMENTS(id));
}
