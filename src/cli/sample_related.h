/* What goes with an offer of the sample shop: the same merchant's latest offers of other kinds from
 * the same aisle, such as a kettle with a coffee machine. */
#ifndef AISLE_CLI_SAMPLE_RELATED_H
#define AISLE_CLI_SAMPLE_RELATED_H

#include "base/buffer.h"
#include "cli/sample_goods.h"

enum { SAMPLE_MAX_KINDS = 64, SAMPLE_ID_SIZE = 48 };

/* One merchant's. Starts as {0}. */
typedef struct sample_related {
    struct sample_latest {
        const sample_department *department;
        const sample_kind *kind;
        char id[SAMPLE_ID_SIZE];
    } latest[SAMPLE_MAX_KINDS];
    size_t count;
} sample_related;

/* Writes the offer's cell of `related`, which may be empty, and remembers the offer. */
void sample_related_add(buffer *out, sample_related *self, const sample_department *department,
                        const sample_kind *kind, slice id);

#endif
