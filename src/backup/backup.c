#include "backup/backup.h"

#include "backup/archive_format.h"
#include "backup/private_file.h"
#include "backup/survey.h"
#include "base/clock.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct packer {
    backup_options destination;
    struct archive *archive;
    XXH3_state_t *sum;
    char *chunk;
    int64_t created_at;
    int64_t written;
    bool has_failed;
    error failure; /* of the destination */
} packer;

static la_ssize_t hand_over(struct archive *archive, void *context, const void *bytes,
                            size_t length)
{
    packer *self = context;

    (void)archive;
    if (self->has_failed ||
        self->destination.take(self->destination.context, (slice){bytes, length}, &self->failure) !=
            STATUS_OK) {
        self->has_failed = true;
        return -1;
    }
    self->written += (int64_t)length;
    return (la_ssize_t)length;
}

static status packing_failed(const packer *self, error *err)
{
    const char *cause = archive_error_string(self->archive);

    if (self->has_failed)
        return error_copy(err, STATUS_SYSTEM, &self->failure);
    return error_set(err, STATUS_SYSTEM, "cannot write the archive: %s",
                     cause != NULL ? cause : "libarchive gives no reason");
}

static status start_entry(packer *self, const char *path, int64_t size, error *err)
{
    struct archive_entry *entry = archive_entry_new();

    ASSERT(entry != NULL);
    archive_entry_set_pathname(entry, path);
    archive_entry_set_mode(entry, AE_IFREG | S_IRUSR | S_IWUSR);
    archive_entry_set_uid(entry, getuid());
    archive_entry_set_gid(entry, getgid());
    archive_entry_set_mtime(entry, self->created_at, 0);
    archive_entry_set_size(entry, size);
    backup_sum_start_entry(self->sum, path, size);

    int code = archive_write_header(self->archive, entry);

    archive_entry_free(entry);
    return code == ARCHIVE_OK ? STATUS_OK : packing_failed(self, err);
}

static status add_bytes(packer *self, slice bytes, error *err)
{
    XXH3_128bits_update(self->sum, bytes.data, bytes.length);
    if (archive_write_data(self->archive, bytes.data, bytes.length) == (la_ssize_t)bytes.length)
        return STATUS_OK;
    return packing_failed(self, err);
}

static status add_text(packer *self, const char *path, slice text, error *err)
{
    status result = start_entry(self, path, (int64_t)text.length, err);

    return result == STATUS_OK ? add_bytes(self, text, err) : result;
}

static status add_file(void *context, const char *path, const char *found_at, error *err)
{
    packer *self = context;
    int descriptor = open(found_at, O_RDONLY | O_CLOEXEC);
    struct stat facts = {0};
    status result = descriptor >= 0 && fstat(descriptor, &facts) == 0
                        ? start_entry(self, path, facts.st_size, err)
                        : error_system(err, "cannot open %s", found_at);

    for (off_t left = facts.st_size; result == STATUS_OK && left > 0;) {
        ssize_t length = read(descriptor, self->chunk, (size_t)MINIMUM(left, BACKUP_CHUNK_BYTES));

        if (length < 0)
            result = error_system(err, "cannot read %s", found_at);
        else if (length == 0)
            result = error_set(err, STATUS_SYSTEM, "%s changed while it was read; try again", path);
        else
            result = add_bytes(self, (slice){self->chunk, (size_t)length}, err);
        left -= length;
    }
    if (descriptor >= 0)
        close(descriptor);
    return result;
}

/* Snapshots are packed already, so a higher level would only take the server's processor. */
static status start_archive(packer *self, error *err)
{
    if (archive_write_set_format_gnutar(self->archive) != ARCHIVE_OK ||
        archive_write_add_filter_zstd(self->archive) != ARCHIVE_OK ||
        archive_write_set_filter_option(self->archive, "zstd", "compression-level", "1") !=
            ARCHIVE_OK ||
        archive_write_set_bytes_per_block(self->archive, BACKUP_CHUNK_BYTES) != ARCHIVE_OK ||
        archive_write_set_bytes_in_last_block(self->archive, 1) != ARCHIVE_OK ||
        archive_write_open(self->archive, self, NULL, hand_over, NULL) != ARCHIVE_OK)
        return packing_failed(self, err);

    json_object *label = json_object_new_object();

    json_set_integer(label, "format", BACKUP_FORMAT);
    json_set_string(label, "aisle", AISLE_VERSION);
    json_set_time(label, "created_at", self->created_at);

    status result = add_text(self, BACKUP_LABEL, json_text(label), err);

    json_object_put(label);
    return result;
}

static status end_archive(packer *self, error *err)
{
    char *sum = backup_sum_text(self->sum);
    status result = add_text(self, BACKUP_SUM, slice_of(sum), err);

    free(sum);
    if (result == STATUS_OK &&
        (archive_write_close(self->archive) != ARCHIVE_OK || self->has_failed))
        return packing_failed(self, err);
    return result;
}

static bool is_sound(json_object *report)
{
    return json_object_get_boolean(json_member(report, "ok"));
}

static status pack(json_object **report, const char *data_folder, const backup_options *destination,
                   error *err)
{
    packer self = {*destination, archive_write_new(), backup_sum_new(),
                   NEW_ARRAY(char, BACKUP_CHUNK_BYTES), .created_at = clock_now()};
    survey walk = {data_folder, NULL, add_file, &self, .progress = destination->progress};

    ASSERT(self.archive != NULL);

    status result = start_archive(&self, err);

    if (result == STATUS_OK && (result = survey_run(report, &walk, err)) == STATUS_OK &&
        is_sound(*report)) {
        result = end_archive(&self, err);
        json_set_time(*report, "created_at", self.created_at);
        json_set_integer(*report, "archive_bytes", self.written);
    }

    /* Freeing would finish an archive that must not look finished. */
    self.has_failed = true;
    archive_write_free(self.archive);
    XXH3_freeState(self.sum);
    free(self.chunk);
    return result;
}

/* There it could replace a file of ours, or be swept away. */
static status check_is_outside(const char *path, const char *data_folder, error *err)
{
    char *copy = memory_copy_string(path);
    char *folder = realpath(dirname(copy), NULL);
    char *home = realpath(data_folder, NULL);
    bool is_inside = folder != NULL && home != NULL &&
                     slice_starts_with(slice_of(folder), slice_of(home)) &&
                     (folder[strlen(home)] == '\0' || folder[strlen(home)] == '/');

    free(home);
    free(folder);
    free(copy);
    if (!is_inside)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "%s is in the data folder; name a file outside it", path);
}

status backup_run(json_object **report, const char *data_folder, const backup_options *options,
                  error *err)
{
    backup_options destination = *options;
    private_file *file = NULL;
    status result = STATUS_OK;

    *report = NULL;
    if (options->path != NULL &&
        (result = check_is_outside(options->path, data_folder, err)) == STATUS_OK) {
        result = private_file_open(&file, options->path, err);
        destination.take = private_file_write;
        destination.context = file;
    }
    if (result == STATUS_OK)
        result = pack(report, data_folder, &destination, err);
    if (result == STATUS_OK && file != NULL && is_sound(*report))
        result = private_file_commit(file, err);
    private_file_close(file);
    if (result != STATUS_OK) {
        json_object_put(*report);
        *report = NULL;
    }
    return result;
}
