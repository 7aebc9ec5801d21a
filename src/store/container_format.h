/* What the container's writer and reader agree on. container.h draws it. */
#ifndef AISLE_STORE_CONTAINER_FORMAT_H
#define AISLE_STORE_CONTAINER_FORMAT_H

#include "store/container.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are mapped as little-endian");

/* A file that is written in whole large pages is cached and mapped in them, where the file system
 * can. Scattered reads then cost far less. */
enum { LARGE_PAGE_BYTES = 2 * MIB };

typedef struct header {
    char magic[CONTAINER_MAGIC_LENGTH];
    uint64_t version;
} header;

typedef struct section_place {
    uint64_t offset;
    uint64_t length;
    uint64_t checksum;
} section_place;

typedef struct trailer {
    uint64_t section_count;
    uint64_t checksum;
} trailer;

/* Finds the table in the file's bytes, and checks that each section lies within them. */
status container_check_table(container *file, const container_kind *kind, error *err);

#endif
