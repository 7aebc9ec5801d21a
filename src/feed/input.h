/* The bytes of a file or of standard input, unpacked from gzip, deflate, bzip2, zstd or zip. */
#ifndef AISLE_FEED_INPUT_H
#define AISLE_FEED_INPUT_H

#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Holds one member, or several if it is an archive. One thread at a time. */
typedef struct input input;

/* Whether a file in a folder or an archive is surely no part of a feed, going by its name. */
bool input_is_clutter(const char *path);

/* "-" is standard input. The caller closes *out, which is NULL after a failure. */
status input_open(input **out, const char *path, error *err);
void input_close(input *source);

/* Moves to the next member. *name is its name in the archive, "" outside one, and NULL after the
 * last; it is borrowed until the next call. */
status input_next_member(const char **name, input *source, error *err);

/* *length is zero at the member's end. */
status input_read(size_t *length, input *source, char *bytes, size_t room, error *err);

/* Of the file as it is stored, for showing progress. */
uint64_t input_consumed(const input *source);

#endif
