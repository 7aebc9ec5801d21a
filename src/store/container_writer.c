#include "store/container_format.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <xxhash.h>

/* Handing bytes to the disk as they come leaves little to wait for when the file is synced. */
enum { WRITE_BACK_BYTES = 8 * MIB };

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
        writer->unwritten = memory_resize(NULL, LARGE_PAGE_BYTES, 1);
        setvbuf(writer->stream, writer->unwritten, _IOFBF, LARGE_PAGE_BYTES);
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

status container_take(container *out, container_writer *writer, const container_kind *kind,
                      error *err)
{
    *out = (container){memory_copy_string(writer->path), writer->memory, writer->memory_length,
                       .is_in_memory = true};
    writer->memory = NULL;
    return container_check_table(out, kind, err);
}
