/* Reads every byte of a container. */
#include "store/container.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CHUNK_BYTES = 256 * KIB, HEADER_BYTES = CONTAINER_MAGIC_LENGTH + sizeof(uint64_t) };

/* The stamps of files that were found sound. One that loses its place is merely read again. */
enum { REMEMBERED_FILES = 16384 };
static _Atomic uint64_t sound_files[REMEMBERED_FILES];

/* A bad sector is an error to read(), and the end of the process to a mapping. */
static status read_through(const char *path, error *err)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);

    if (descriptor < 0 && errno == ENOENT)
        return error_set(err, STATUS_CORRUPT, "%s is missing", path);
    if (descriptor < 0)
        return error_system(err, "cannot open %s", path);

    char *chunk = NEW_ARRAY(char, CHUNK_BYTES);
    ssize_t length;

    do {
        length = read(descriptor, chunk, CHUNK_BYTES);
    } while (length > 0 || (length < 0 && errno == EINTR));
    if (length < 0)
        error_write_system(err, "%s is unreadable", path);
    free(chunk);
    close(descriptor);
    return length < 0 ? STATUS_CORRUPT : STATUS_OK;
}

static bool is_padded(const container *file, size_t end)
{
    for (; end % CONTAINER_ALIGNMENT != 0 && end < file->length; end++) {
        if (file->bytes[end] != 0)
            return false;
    }
    return true;
}

status container_check_sections(const container *file, const container_kind *kind, error *err)
{
    bool has_padding = is_padded(file, HEADER_BYTES);

    for (size_t section = 0; section < kind->section_count; section++) {
        slice bytes = container_section(file, section);

        if (!container_section_is_intact(file, section))
            return container_damaged(file, err, "it fails its checksum");
        has_padding &= is_padded(file, (size_t)(bytes.data - file->bytes) + bytes.length);
    }
    return has_padding ? STATUS_OK
                       : container_damaged(file, err, "it has stray bytes between its sections");
}

/* One call is cheaper than a fault for each page, and a bad sector is an error to it. A kernel
 * before 5.14 refuses it, and the pages then come as they are read. */
static bool is_readable(const container *file, slice bytes)
{
#ifdef MADV_POPULATE_READ
    size_t lead = (size_t)(bytes.data - file->bytes) % (size_t)getpagesize();

    if (bytes.length >= CHUNK_BYTES &&
        madvise((void *)(bytes.data - lead), lead + bytes.length, MADV_POPULATE_READ) != 0)
        return errno != EFAULT && errno != EHWPOISON;
#else
    (void)file;
    (void)bytes;
#endif
    return true;
}

status container_check_once(const container *file, const container_kind *kind, size_t first,
                            error *err)
{
    _Atomic uint64_t *remembered = &sound_files[file->stamp % REMEMBERED_FILES];

    if (*remembered == file->stamp)
        return STATUS_OK;
    for (size_t section = first; section < kind->section_count; section++) {
        if (!is_readable(file, container_section(file, section)))
            return container_damaged(file, err, "it is unreadable");
        if (!container_section_is_intact(file, section))
            return container_damaged(file, err, "it fails its checksum");
    }
    *remembered = file->stamp;
    return STATUS_OK;
}

status container_check(const char *path, const container_kind *kind, error *err)
{
    container file = {0};
    status result = read_through(path, err);

    if (result == STATUS_OK && (result = container_open(&file, path, kind, err)) == STATUS_OK)
        result = container_check_sections(&file, kind, err);
    container_close(&file);
    return result;
}
