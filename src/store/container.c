/* Maps a container, and finds its sections. */
#include "store/container_format.h"
#include "store/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static status map_file(container *file, error *err)
{
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    status result = STATUS_OK;
    struct stat facts;

    if (descriptor < 0 && errno == ENOENT)
        return error_set(err, STATUS_CORRUPT, "%s is missing", file->path);
    if (descriptor < 0)
        return error_system(err, "cannot open %s", file->path);
    if (fstat(descriptor, &facts) != 0) {
        result = error_system(err, "cannot open %s", file->path);
    } else if (facts.st_size < CONTAINER_ALIGNMENT || facts.st_size % sizeof(uint64_t) != 0) {
        result = container_damaged(file, err, "it was cut short");
    } else {
        void *bytes = mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_SHARED, descriptor, 0);

        if (bytes == MAP_FAILED) {
            result = error_system(err, "cannot map %s", file->path);
        } else {
            file->bytes = bytes;
            file->length = (size_t)facts.st_size;
            file->stamp = files_stamp(&facts);
        }
    }
    close(descriptor);
    return result;
}

/* Through a mapping of its own, since the advice would make each later fault read megabytes. */
void container_preload(const char *path)
{
#ifdef MADV_POPULATE_READ
    container file = {.path = memory_copy_string(path)};
    error ignored;

    if (map_file(&file, &ignored) == STATUS_OK && file.length >= LARGE_PAGE_BYTES &&
        madvise((void *)file.bytes, file.length, MADV_HUGEPAGE) == 0)
        (void)madvise((void *)file.bytes, file.length, MADV_POPULATE_READ);
    container_close(&file);
#else
    (void)path;
#endif
}

/* Moves *format back to the one that the file has. */
static status check_header(const container_kind **format, const container *file, error *err)
{
    const header *start = (const header *)file->bytes;
    const container_kind *kind = *format;

    if (memcmp(start->magic, kind->magic, sizeof start->magic) != 0)
        return container_damaged(file, err, "it does not start as such a file does");
    if (start->version > kind->version)
        return error_set(err, STATUS_TOO_NEW,
                         "%s has format %" PRIu64 ", and this Aisle reads %" PRIu64
                         "; upgrade Aisle",
                         file->path, start->version, kind->version);
    while (kind != NULL && kind->version != start->version)
        kind = kind->earlier;
    if (kind == NULL)
        return error_set(err, STATUS_TOO_OLD, "%s has format %" PRIu64 ", which is no longer read",
                         file->path, start->version);
    *format = kind;
    return STATUS_OK;
}

status container_check_table(container *file, const container_kind *kind, error *err)
{
    size_t table_length = kind->section_count * sizeof(section_place);
    const trailer *end = (const trailer *)(file->bytes + file->length) - 1;

    if (end->section_count != kind->section_count ||
        file->length < sizeof(header) + table_length + sizeof(trailer))
        return container_damaged(file, err, "its end is missing");

    size_t table_offset = file->length - sizeof(trailer) - table_length;

    file->table = (const section_place *)(file->bytes + table_offset);
    file->version = kind->version;
    file->section_count = kind->section_count;
    if (XXH3_64bits(file->table, table_length) != end->checksum)
        return container_damaged(file, err, "its table of sections fails its checksum");
    for (size_t i = 0; i < kind->section_count; i++) {
        section_place place = file->table[i];

        if (place.offset % CONTAINER_ALIGNMENT != 0 || place.offset > table_offset ||
            place.length > table_offset - place.offset)
            return container_damaged(file, err, "a section lies outside it");
    }
    return STATUS_OK;
}

status container_open(container *out, const char *path, const container_kind *kind, error *err)
{
    status result;

    *out = (container){.path = memory_copy_string(path)};
    if ((result = map_file(out, err)) != STATUS_OK ||
        (result = check_header(&kind, out, err)) != STATUS_OK ||
        (result = container_check_table(out, kind, err)) != STATUS_OK)
        container_close(out);
    return result;
}

void container_close(container *file)
{
    if (file->is_in_memory)
        free((void *)file->bytes);
    else if (file->bytes != NULL)
        munmap((void *)file->bytes, file->length);
    free(file->path);
    *file = (container){0};
}

static section_place place_of(const container *file, size_t section)
{
    return section < file->section_count ? file->table[section] : (section_place){0};
}

slice container_section(const container *file, size_t section)
{
    section_place place = place_of(file, section);

    return (slice){file->bytes + place.offset, place.length};
}

const void *container_array(const container *file, size_t section, size_t count, size_t size)
{
    slice bytes = container_section(file, section);

    return bytes.length % size == 0 && bytes.length / size == count ? bytes.data : NULL;
}

bool container_section_is_intact(const container *file, size_t section)
{
    section_place place = place_of(file, section);

    return place.offset == 0 ||
           XXH3_64bits(file->bytes + place.offset, place.length) == place.checksum;
}
