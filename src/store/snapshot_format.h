/* What the snapshot's writer and reader agree on.
 *
 * A block is one zstd frame with a checksum, and unpacks to whole records:
 *
 *   record  field count:varint, then for each field
 *           name:varint  (length * 2 + repeated):varint  bytes, or if repeated offset:varint
 *
 * A repeated value points back to its first copy in the block. Variants share most of their text,
 * so this saves the compressor from reading it again. */
#ifndef AISLE_STORE_SNAPSHOT_FORMAT_H
#define AISLE_STORE_SNAPSHOT_FORMAT_H

#include "store/container.h"

enum snapshot_section {
    SNAPSHOT_BLOCKS, /* each is checked as it is read, and the rest when the file is opened */
    SNAPSHOT_BLOCK_OFFSETS, /* u64 for each block, and one for the end */
    SNAPSHOT_ENTRIES,       /* snapshot_entry for each id, then for each spare record */
    SNAPSHOT_IDS,           /* a sorted, hashed dictionary */
    SNAPSHOT_NOTES,
    SNAPSHOT_ZSTD_DICTIONARY, /* empty for a small source */
    SNAPSHOT_NAMES,           /* a dictionary */
    SNAPSHOT_SOURCE,
    SNAPSHOT_GROUPING,
    SNAPSHOT_RECIPE,
    SNAPSHOT_SECTION_COUNT,
};

#define SNAPSHOT_KIND (&(container_kind){"AISLESNP", 1, SNAPSHOT_SECTION_COUNT, NULL})

enum {
    SNAPSHOT_BLOCK_BYTES = KIB / 2,   /* a block ends with the record that passes this */
    SNAPSHOT_BLOCK_RECORDS = 24,      /* or sooner, since a lookup unpacks them all to read one */
    SNAPSHOT_PRODUCT_BYTES = 2 * KIB, /* or later, to keep a product's offers together */
    SNAPSHOT_LARGEST_BLOCK = 64 * MIB,
    VARINT_MAX_LENGTH = 5,
    VARINT_BITS = 7,
    VARINT_MORE = 1 << VARINT_BITS,
};

#endif
