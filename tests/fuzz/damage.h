/* Changes what the shop has stored behind its checksums, and then reads all of it as a new server
 * would. Any read may fail or be wrong, but none may crash, hang or leave its section.
 *
 * An input is one byte that chooses the file, and then edits of eight bytes each:
 *
 *   section:u8  kind:u8  offset:u16  value:i32
 *
 * Both numbers wrap around, so an input fits any layout. The edited sections go through the real
 * writer, which seals them, and lie in memory with poisoned bytes between them. */
#ifndef AISLE_TESTS_FUZZ_DAMAGE_H
#define AISLE_TESTS_FUZZ_DAMAGE_H

#include "fuzz.h"

typedef enum damaged_part {
    DAMAGE_INDEX, /* segments and the generation */
    /* Snapshots, change files, fixed prices and popularity. Their unpacked blocks count as one more
     * section, and the row of the log as one more file. */
    DAMAGE_TRUTH,
} damaged_part;

void damage_run(damaged_part part, slice input);

/* For a file outside the shop, which has the edits whenever `read` opens it. No byte chooses it. */
void damage_run_on(const char *path, slice input, void (*read)(const char *path));

/* One input for each section that the writers filled. */
void damage_make_seeds(damaged_part part, seed_visitor visit, void *context);

#endif
