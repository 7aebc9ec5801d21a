#include "store/container.h"

#include "store/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are mapped as little-endian");

/* Handing bytes to the disk as they come leaves little to wait for when the file is synced. */
enum { WRITE_BACK_BYTES = 8 * MIB };

/* A file that is written in whole large pages is cached and mapped in them, where the file system
 * can. Scattered reads then cost far less. */
enum { WRITE_BYTES = 2 * MIB };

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

struct container_writer {
    char *path;
    FILE *stream;
    char *unwritten;
    char *memory;
    size_t memory_length;
    uint64_t offset;
    uint64_t written_back;
    int failure; /* the errno of the first failed write */
    section_place *table;
    size_t section_count;
    section_place *current;
    XXH3_state_t *checksum;
};

static void write_back(container_writer *writer)
{
    /* Only a hint: the sync before a release reports any failure. */
    (void)sync_file_range(fileno(writer->stream), (off_t)writer->written_back, 0,
                          SYNC_FILE_RANGE_WRITE);
    writer->written_back = writer->offset;
}

static void write_bytes(container_writer *writer, const void *bytes, size_t length)
{
    if (writer->failure == 0 && length > 0 && fwrite(bytes, length, 1, writer->stream) != 1)
        writer->failure = errno;
    writer->offset += length;
    if (writer->offset - writer->written_back >= WRITE_BACK_BYTES)
        write_back(writer);
}

status container_writer_open(container_writer **out, const char *path, const container_kind *kind,
                             error *err)
{
    container_writer *writer = NEW(container_writer);
    header start = {.version = kind->version};

    *out = NULL;
    writer->path = memory_copy_string(path != NULL ? path : "memory");
    writer->stream =
        path != NULL ? fopen(path, "we") : open_memstream(&writer->memory, &writer->memory_length);
    if (writer->stream == NULL) {
        status result = error_system(err, "cannot create %s", writer->path);

        container_writer_free(writer);
        return result;
    }
    if (path != NULL) {
        writer->unwritten = memory_resize(NULL, WRITE_BYTES, 1);
        setvbuf(writer->stream, writer->unwritten, _IOFBF, WRITE_BYTES);
    }
    writer->table = NEW_ARRAY(section_place, kind->section_count);
    writer->section_count = kind->section_count;
    writer->checksum = XXH3_createState();
    *out = writer;
    ASSERT((*out)->checksum != NULL);
    memcpy(start.magic, kind->magic, sizeof start.magic);
    write_bytes(*out, &start, sizeof start);
    return STATUS_OK;
}

static void end_section(container_writer *writer)
{
    static const char padding[CONTAINER_ALIGNMENT];

    if (writer->current != NULL)
        writer->current->checksum = XXH3_64bits_digest(writer->checksum);
    writer->current = NULL;
    write_bytes(writer, padding, -writer->offset % CONTAINER_ALIGNMENT);
}

void container_begin_section(container_writer *writer, size_t section)
{
    ASSERT(section < writer->section_count && writer->table[section].offset == 0);
    end_section(writer);
    writer->current = &writer->table[section];
    writer->current->offset = writer->offset;
    XXH3_64bits_reset(writer->checksum);
}

void container_write(container_writer *writer, const void *bytes, size_t length)
{
    XXH3_64bits_update(writer->checksum, bytes, length);
    writer->current->length += length;
    write_bytes(writer, bytes, length);
}

void container_write_section(container_writer *writer, size_t section, const void *bytes,
                             size_t length)
{
    container_begin_section(writer, section);
    container_write(writer, bytes, length);
}

uint64_t container_written(const container_writer *writer)
{
    return writer->current->length;
}

status container_writer_check(const container_writer *writer, error *err)
{
    if (writer->failure == 0)
        return STATUS_OK;
    errno = writer->failure;
    return error_system(err, "cannot write %s", writer->path);
}

status container_writer_finish(container_writer *writer, error *err)
{
    size_t table_length = writer->section_count * sizeof(section_place);

    end_section(writer);

    trailer end = {writer->section_count, XXH3_64bits(writer->table, table_length)};

    write_bytes(writer, writer->table, table_length);
    write_bytes(writer, &end, sizeof end);
    if (fflush(writer->stream) != 0 && writer->failure == 0)
        writer->failure = errno;
    /* Small files are cheaper to sync all together. */
    if (writer->offset >= MIB)
        write_back(writer);
    if (fclose(writer->stream) != 0 && writer->failure == 0)
        writer->failure = errno;
    writer->stream = NULL;
    return container_writer_check(writer, err);
}

void container_writer_free(container_writer *writer)
{
    if (writer == NULL)
        return;
    if (writer->stream != NULL)
        (void)fclose(writer->stream);
    XXH3_freeState(writer->checksum);
    free(writer->unwritten);
    free(writer->memory);
    free(writer->table);
    free(writer->path);
    free(writer);
}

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

    if (map_file(&file, &ignored) == STATUS_OK && file.length >= WRITE_BYTES &&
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

static status check_table(container *file, const container_kind *kind, error *err)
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
        (result = check_table(out, kind, err)) != STATUS_OK)
        container_close(out);
    return result;
}

status container_take(container *out, container_writer *writer, const container_kind *kind,
                      error *err)
{
    *out = (container){memory_copy_string(writer->path), writer->memory, writer->memory_length,
                       .is_in_memory = true};
    writer->memory = NULL;
    return check_table(out, kind, err);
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
