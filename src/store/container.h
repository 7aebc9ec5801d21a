/* The frame of every file that Aisle maps: numbered sections, with a magic, a version and
 * checksums. Numbers are little-endian.
 *
 *   header    magic[8]  version:u64
 *   sections  each starting on a multiple of 64 bytes
 *   table     (offset:u64  length:u64  checksum:u64) for each section
 *   trailer   section count:u64  checksum of the table:u64 */
#ifndef AISLE_STORE_CONTAINER_H
#define AISLE_STORE_CONTAINER_H

#include "base/buffer.h"

enum { CONTAINER_MAGIC_LENGTH = 8, CONTAINER_ALIGNMENT = 64 };

typedef struct container_kind {
    char magic[CONTAINER_MAGIC_LENGTH + 1];
    uint64_t version;
    size_t section_count;
    const struct container_kind *earlier; /* the format before, for as long as it is read */
} container_kind;

typedef struct container_writer container_writer;

/* Creates or replaces `path`, or with NULL writes to memory. The caller frees *out, which is NULL
 * after a failure. */
status container_writer_open(container_writer **out, const char *path, const container_kind *kind,
                             error *err);

/* Sections are written one at a time, in any order. One that is never begun is empty.
 * A failed write is remembered and reported by container_writer_check and _finish. */
void container_begin_section(container_writer *writer, size_t section);
void container_write(container_writer *writer, const void *bytes, size_t length);
void container_write_section(container_writer *writer, size_t section, const void *bytes,
                             size_t length);

/* The length so far of the section being written. */
uint64_t container_written(const container_writer *writer);

status container_writer_check(const container_writer *writer, error *err);

/* Completes the file and starts it on its way to the disk, without waiting. */
status container_writer_finish(container_writer *writer, error *err);
void container_writer_free(container_writer *writer);

/* A mapped file. It starts as {0}, and outlives the file's name. */
typedef struct container {
    char *path;
    const char *bytes;
    size_t length;
    const struct section_place *table;
    bool is_in_memory;
    uint64_t stamp;   /* its files_stamp when it was opened */
    uint64_t version; /* that of its kind, or of an earlier one */
    size_t section_count;
} container;

/* For a file that is about to be opened and read whole: brings it into the page cache in large
 * pages, where the file system can. It is only a hint. */
void container_preload(const char *path);

/* Checks the frame but reads no section. STATUS_CORRUPT, also if it is missing, STATUS_TOO_OLD or
 * STATUS_TOO_NEW. */
status container_open(container *out, const char *path, const container_kind *kind, error *err);
/* Takes the bytes of a finished writer that had no path. */
status container_take(container *out, container_writer *writer, const container_kind *kind,
                      error *err);
void container_close(container *file);

/* One that the file's format did not have yet is empty. */
slice container_section(const container *file, size_t section);

/* The section as an array of exactly `count` items, or NULL if it has another length. */
const void *container_array(const container *file, size_t section, size_t count, size_t size);

/* Reads the whole section to compare it with its checksum. */
bool container_section_is_intact(const container *file, size_t section);

/* Reads every section, and what lies between them. */
status container_check_sections(const container *file, const container_kind *kind, error *err);

/* Reads the sections from `first` on, unless this process has done so and the file has not been
 * written to since. */
status container_check_once(const container *file, const container_kind *kind, size_t first,
                            error *err);

/* Reads all of a file that is not open. One that is missing or unreadable is STATUS_CORRUPT. */
status container_check(const char *path, const container_kind *kind, error *err);

#define container_damaged(file, err, what)                                                         \
    error_set(err, STATUS_CORRUPT, "%s is damaged: %s", (file)->path, what)

#endif
