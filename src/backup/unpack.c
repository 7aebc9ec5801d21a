#include "backup/unpack.h"

#include "backup/archive_format.h"
#include "store/catalog.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

enum { LARGEST_TEXT = 4 * KIB, MOST_PATH_PARTS = 5 };

typedef struct unpacking {
    const char *name; /* of the archive, for messages */
    const char *folder;
    struct archive *archive;
    struct archive_entry *entry;
    XXH3_state_t *sum;
    char *chunk;
    string_table folders; /* that have new files */
} unpacking;

static status refuse_damaged(const unpacking *self, const char *cause, error *err)
{
    return error_set(err, STATUS_CORRUPT,
                     "%s is cut short or damaged (%s); use another copy or an earlier backup",
                     self->name, cause != NULL ? cause : "it cannot be read");
}

static status refuse_foreign(const unpacking *self, error *err)
{
    return error_set(err, STATUS_CORRUPT,
                     "%s is not a backup of Aisle's, or its start is cut or damaged; name a file "
                     "that `aisle backup` made",
                     self->name);
}

static slice path_of(const unpacking *self)
{
    return slice_of(archive_entry_pathname(self->entry));
}

static status next_entry(unpacking *self, error *err)
{
    int code = archive_read_next_header(self->archive, &self->entry);

    if (code == ARCHIVE_EOF)
        return refuse_damaged(self, "its end is missing", err);
    return code == ARCHIVE_OK ? STATUS_OK
                              : refuse_damaged(self, archive_error_string(self->archive), err);
}

/* *out is empty at the entry's end. */
static status read_chunk(slice *out, unpacking *self, error *err)
{
    la_ssize_t length = archive_read_data(self->archive, self->chunk, BACKUP_CHUNK_BYTES);

    *out = (slice){self->chunk, (size_t)MAXIMUM(length, 0)};
    XXH3_128bits_update(self->sum, out->data, out->length);
    return length >= 0 ? STATUS_OK : refuse_damaged(self, archive_error_string(self->archive), err);
}

static status read_label(json_object **label, unpacking *self, error *err)
{
    slice text;

    if (next_entry(self, err) != STATUS_OK || !slice_is(path_of(self), BACKUP_LABEL) ||
        archive_entry_size(self->entry) > LARGEST_TEXT)
        return refuse_foreign(self, err);
    backup_sum_start_entry(self->sum, BACKUP_LABEL, archive_entry_size(self->entry));
    if (read_chunk(&text, self, err) != STATUS_OK || json_parse(label, text, err) != STATUS_OK ||
        json_member_integer(*label, "format") < 1)
        return refuse_foreign(self, err);
    if (json_member_integer(*label, "format") > BACKUP_FORMAT)
        return error_set(err, STATUS_TOO_NEW,
                         "%s has format %" PRId64 ", and this Aisle reads %d; upgrade Aisle",
                         self->name, json_member_integer(*label, "format"), BACKUP_FORMAT);
    return STATUS_OK;
}

/* With no links among them and no part that starts with a dot, none can lead out of the folder. */
static bool is_ours(const unpacking *self)
{
    slice rest = path_of(self);
    size_t parts = 0;

    if (archive_entry_filetype(self->entry) != AE_IFREG ||
        archive_entry_hardlink(self->entry) != NULL || slice_ends_with(rest, SLICE("/")) ||
        !(slice_is(rest, CONTROL_DATABASE) || slice_starts_with(rest, SLICE("catalogs/")) ||
          slice_starts_with(rest, SLICE("plugins/"))))
        return false;
    for (slice part; slice_split(&part, &rest, '/'); parts++) {
        if (part.length == 0 || part.data[0] == '.')
            return false;
    }
    return parts <= MOST_PATH_PARTS;
}

static status write_file(unpacking *self, const char *path, error *err)
{
    FILE *file = fopen(path, "w+xe");
    status result;
    slice bytes;

    if (file == NULL)
        return error_system(err, "cannot create %s", path);
    do {
        result = read_chunk(&bytes, self, err);
        if (fwrite(bytes.data, 1, bytes.length, file) != bytes.length)
            result = error_system(err, "cannot write %s", path);
    } while (result == STATUS_OK && bytes.length > 0);
    if (result == STATUS_OK && (fflush(file) != 0 || fsync(fileno(file)) != 0))
        result = error_system(err, "cannot write %s", path);
    (void)fclose(file);
    return result;
}

static status extract(unpacking *self, error *err)
{
    if (!is_ours(self))
        return error_set(err, STATUS_CORRUPT,
                         "%s has the entry \"%.*s\", which is no file of a data folder; name a "
                         "file that `aisle backup` made",
                         self->name, SLICE_ARGUMENTS(slice_excerpt(path_of(self))));

    char *path = string_format("%s/%s", self->folder, path_of(self).data);
    char *copy = memory_copy_string(path);
    const char *folder = dirname(copy);
    status result = files_make_folder(folder, err);

    string_table_add(&self->folders, slice_of(folder));
    backup_sum_start_entry(self->sum, path_of(self).data, archive_entry_size(self->entry));
    if (result == STATUS_OK)
        result = write_file(self, path, err);
    free(copy);
    free(path);
    return result;
}

static status check_sum(unpacking *self, error *err)
{
    char *expected = backup_sum_text(self->sum);
    slice found;
    status result = read_chunk(&found, self, err);

    if (result == STATUS_OK && !slice_is(found, expected))
        result = refuse_damaged(self, "it fails its checksum", err);
    if (result == STATUS_OK && archive_read_next_header(self->archive, &self->entry) != ARCHIVE_EOF)
        result = refuse_damaged(self, "it does not end after its checksum", err);
    free(expected);
    return result;
}

static status read_archive(json_object **label, unpacking *self, int descriptor,
                           const progress *reporter, error *err)
{
    archive_read_support_format_tar(self->archive);
    archive_read_support_filter_zstd(self->archive);

    status result =
        archive_read_open_fd(self->archive, descriptor, BACKUP_CHUNK_BYTES) == ARCHIVE_OK
            ? read_label(label, self, err)
            : refuse_foreign(self, err);

    for (uint64_t files = 0; result == STATUS_OK; files++) {
        progress_report(reporter, "Unpacking", files, 0);
        if ((result = next_entry(self, err)) != STATUS_OK || slice_is(path_of(self), BACKUP_SUM))
            break;
        result = extract(self, err);
    }
    if (result == STATUS_OK)
        result = check_sum(self, err);
    for (size_t i = 0; result == STATUS_OK && i < string_table_count(&self->folders); i++) {
        char *folder = string_format("%.*s", SLICE_ARGUMENTS(string_table_get(&self->folders, i)));

        result = files_sync(folder, err);
        free(folder);
    }
    return result;
}

status backup_unpack(json_object **label, const char *folder, const restore_options *options,
                     error *err)
{
    const char *path = options->path;
    int descriptor = path != NULL ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;

    *label = NULL;
    if (descriptor < 0)
        return error_system(err, "cannot open %s", path);

    unpacking self = {path != NULL ? path : "standard input", folder, archive_read_new(),
                      .sum = backup_sum_new(), .chunk = NEW_ARRAY(char, BACKUP_CHUNK_BYTES)};

    ASSERT(self.archive != NULL);

    status result = read_archive(label, &self, descriptor, options->progress, err);

    archive_read_free(self.archive);
    XXH3_freeState(self.sum);
    string_table_free(&self.folders);
    free(self.chunk);
    if (path != NULL)
        close(descriptor);
    return result;
}
