/* Shared by input.c, which unpacks, and input_limits.c, which stops it from unpacking a bomb. */
#ifndef AISLE_FEED_INPUT_PARTS_H
#define AISLE_FEED_INPUT_PARTS_H

#include "base/buffer.h"
#include "feed/input.h"

#include <zlib.h>

enum { PACKED_BYTES = 32 * KIB };

/* libarchive does not check gzip's checksum, and would pass a damaged feed, so zlib reads those. */
typedef enum packing { PACKING_NONE, PACKING_GZIP, PACKING_ARCHIVE } packing;

struct input {
    int descriptor;
    bool owns_descriptor;
    packing kind;
    bool started;
    bool is_empty; /* once unpacked, which libarchive takes for an archive without members */
    uint64_t consumed;
    uint64_t unpacked;
    struct archive *archive;
    z_stream gzip;
    bool between_gzip_members;
    buffer ahead; /* unpacked before it was asked for */
    size_t ahead_used;
    slice waiting; /* read from the file, and not yet used */
    char packed[PACKED_BYTES];
};

status input_open_unguarded(input **out, const char *path, error *err);
status input_read_unguarded(size_t *length, input *source, char *bytes, size_t room, error *err);

#endif
