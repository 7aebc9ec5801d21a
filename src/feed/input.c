#include "feed/dialect.h"
#include "feed/input_parts.h"
#include "feed/unread_formats.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { MAGIC_BYTES = 8, GZIP_OR_ZLIB_WINDOW_BITS = MAX_WBITS + 32 };

static ssize_t read_file(input *source, char *bytes, size_t room)
{
    ssize_t length;

    do
        length = read(source->descriptor, bytes, room);
    while (length < 0 && errno == EINTR);
    source->consumed += (uint64_t)MAXIMUM(length, 0);
    return length;
}

/* Leaves nothing waiting only at the end of the file. */
static bool refill(input *source)
{
    if (source->waiting.length > 0)
        return true;

    ssize_t length = read_file(source, source->packed, sizeof source->packed);

    source->waiting = (slice){source->packed, (size_t)MAXIMUM(length, 0)};
    return length >= 0;
}

static la_ssize_t supply_archive(struct archive *archive, void *context, const void **bytes)
{
    input *source = context;

    if (!refill(source)) {
        archive_set_error(archive, errno, "%s", strerror(errno));
        return -1;
    }

    slice supplied = source->waiting;

    source->waiting.length = 0;
    *bytes = supplied.data;
    return (la_ssize_t)supplied.length;
}

static status damaged(const char *cause, error *err)
{
    return error_set(err, STATUS_TRUNCATED,
                     "the compressed file is cut off or damaged (%s); fetch it again",
                     slice_trim(slice_of(cause)).length > 0 ? cause : "no reason given");
}

/* After the size of its blocks comes the first block, or the end. */
static bool is_bzip2(slice head)
{
    slice block = slice_after(head, strlen("BZh9"));

    return slice_starts_with(head, SLICE("BZh")) &&
           (slice_starts_with(block, SLICE("1AY&")) || slice_starts_with(block, SLICE("\027rE8")));
}

static status open_archive(input *source, error *err)
{
    source->kind = PACKING_ARCHIVE;
    source->archive = archive_read_new();
    ASSERT(source->archive != NULL);
    if (archive_read_support_filter_zstd(source->archive) != ARCHIVE_OK)
        return error_set(err, STATUS_SYSTEM, "libarchive was built without zstd");
    if (is_bzip2(source->waiting) &&
        archive_read_support_filter_bzip2(source->archive) != ARCHIVE_OK)
        return error_set(err, STATUS_SYSTEM, "libarchive was built without bzip2");
    archive_read_support_format_zip_streamable(source->archive);
    archive_read_support_format_raw(source->archive);
    archive_read_support_format_empty(source->archive);
    if (archive_read_open(source->archive, source, NULL, supply_archive, NULL) != ARCHIVE_OK)
        return damaged(archive_error_string(source->archive), err);
    return STATUS_OK;
}

static status find_packing(input *source, const char *path, error *err)
{
    ssize_t length = 1;

    source->waiting.data = source->packed;
    while (length > 0 && source->waiting.length < MAGIC_BYTES) {
        length = read_file(source, source->packed + source->waiting.length, MAGIC_BYTES);
        if (length < 0)
            return error_system(err, "cannot read it");
        source->waiting.length += (size_t)length;
    }
    if (slice_starts_with(source->waiting, SLICE("\x1F\x8B")) ||
        slice_starts_with(source->waiting, SLICE("\x78\x9C")) ||
        (source->waiting.length > 0 && slice_ends_with(slice_of(path), SLICE(".deflate")))) {
        ASSERT(inflateInit2(&source->gzip, GZIP_OR_ZLIB_WINDOW_BITS) == Z_OK);
        source->kind = PACKING_GZIP;
    } else if (slice_starts_with(source->waiting, SLICE("\x28\xB5\x2F\xFD")) ||
               slice_starts_with(source->waiting, SLICE("\x50\x2A\x4D\x18")) ||
               slice_starts_with(source->waiting, SLICE("PK\x03\x04")) ||
               is_bzip2(source->waiting)) {
        return open_archive(source, err);
    } else {
        return unread_formats_refuse(slice_of(path), source->waiting, err);
    }
    return STATUS_OK;
}

status input_open_unguarded(input **out, const char *path, error *err)
{
    bool is_file = strcmp(path, "-") != 0;
    int descriptor = is_file ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;

    *out = NULL;
    if (descriptor < 0 && errno == ENOENT)
        return error_set(err, STATUS_NOT_FOUND, "there is no such file; check the path");
    if (descriptor < 0)
        return error_system(err, "cannot open it");

    input *source = NEW(input);

    source->descriptor = descriptor;
    source->owns_descriptor = is_file;

    status result = find_packing(source, path, err);

    if (result == STATUS_OK)
        *out = source;
    else
        input_close(source);
    return result;
}

void input_close(input *source)
{
    if (source == NULL)
        return;
    if (source->kind == PACKING_GZIP)
        inflateEnd(&source->gzip);
    archive_read_free(source->archive);
    buffer_free(&source->ahead);
    if (source->owns_descriptor)
        close(source->descriptor);
    free(source);
}

bool input_is_clutter(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash != NULL ? slash + 1 : path;
    const char *ending = strrchr(name, '.');

    return patterns_match(NULL,
                          NAMES(".*", "_success", "readme*", "license*", "licence*", "thumbs.db"),
                          slice_of(name)) ||
           patterns_match(NULL,
                          NAMES(".md", ".pdf", ".jpg", ".jpeg", ".png", ".gif", ".webp", ".xsd",
                                ".dtd", ".md5", ".sha#", ".crc"),
                          slice_of(ending));
}

static bool is_spreadsheet_part(slice path)
{
    return slice_is(path, "[Content_Types].xml") || slice_is(path, "mimetype") ||
           slice_starts_with(path, SLICE("xl/")) || slice_starts_with(path, SLICE("docProps/"));
}

static status next_in_archive(const char **name, input *source, error *err)
{
    struct archive_entry *entry;

    for (int outcome;
         (outcome = archive_read_next_header(source->archive, &entry)) != ARCHIVE_EOF;) {
        if (outcome != ARCHIVE_OK && outcome != ARCHIVE_WARN)
            return damaged(archive_error_string(source->archive), err);

        const char *path = archive_entry_pathname(entry);

        if (path == NULL || archive_format(source->archive) == ARCHIVE_FORMAT_RAW)
            path = "";
        if (is_spreadsheet_part(slice_of(path)))
            return error_set(err, STATUS_INVALID, "this is a spreadsheet; save it as CSV first");
        if (archive_entry_is_encrypted(entry))
            return error_set(err, STATUS_INVALID, "the archive has a password; unpack it first");
        if (archive_entry_filetype(entry) == AE_IFREG && !input_is_clutter(path)) {
            *name = path;
            source->started = true;
            return STATUS_OK;
        }
    }
    if (!source->started && archive_format(source->archive) == ARCHIVE_FORMAT_EMPTY) {
        *name = "";
        source->started = true;
        source->is_empty = true;
    }
    return source->started
               ? STATUS_OK
               : error_set(err, STATUS_INVALID, "the archive holds no feed; check what was packed");
}

status input_next_member(const char **name, input *source, error *err)
{
    *name = NULL;
    if (source->kind == PACKING_ARCHIVE && !source->is_empty)
        return next_in_archive(name, source, err);
    if (!source->started)
        *name = "";
    source->started = true;
    return STATUS_OK;
}

static status read_plain(size_t *length, input *source, char *bytes, size_t room, error *err)
{
    if (source->waiting.length > 0) {
        *length = MINIMUM(room, source->waiting.length);
        memcpy(bytes, source->waiting.data, *length);
        source->waiting = slice_after(source->waiting, *length);
        return STATUS_OK;
    }

    ssize_t count = read_file(source, bytes, room);

    *length = (size_t)MAXIMUM(count, 0);
    return count >= 0 ? STATUS_OK : error_system(err, "cannot read it");
}

static status read_gzip(size_t *length, input *source, char *bytes, size_t room, error *err)
{
    z_stream *stream = &source->gzip;

    stream->next_out = (Bytef *)bytes;
    stream->avail_out = (uInt)room;
    while (stream->avail_out == room) {
        if (!refill(source))
            return error_system(err, "cannot read it");
        /* Another member may follow, or padding. */
        if (source->between_gzip_members) {
            if (source->waiting.length == 0 || source->waiting.data[0] != '\x1F')
                break;
            inflateReset(stream);
        }
        stream->next_in = (Bytef *)source->waiting.data;
        stream->avail_in = (uInt)source->waiting.length;

        int outcome = inflate(stream, Z_NO_FLUSH);

        if (outcome != Z_OK && outcome != Z_STREAM_END)
            return damaged(stream->msg != NULL ? stream->msg : "it ends too soon", err);
        source->waiting = slice_after(source->waiting, source->waiting.length - stream->avail_in);
        source->between_gzip_members = outcome == Z_STREAM_END;
    }
    *length = room - stream->avail_out;
    return STATUS_OK;
}

static status read_archive(size_t *length, input *source, char *bytes, size_t room, error *err)
{
    la_ssize_t count = archive_read_data(source->archive, bytes, room);

    *length = (size_t)MAXIMUM(count, 0);
    return count >= 0 ? STATUS_OK : damaged(archive_error_string(source->archive), err);
}

status input_read_unguarded(size_t *length, input *source, char *bytes, size_t room, error *err)
{
    *length = 0;
    if (source->is_empty)
        return STATUS_OK;
    if (source->kind == PACKING_NONE)
        return read_plain(length, source, bytes, room, err);
    return source->kind == PACKING_GZIP ? read_gzip(length, source, bytes, room, err)
                                        : read_archive(length, source, bytes, room, err);
}

uint64_t input_consumed(const input *source)
{
    return source->consumed;
}
