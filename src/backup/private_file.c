#include "backup/private_file.h"

#include "store/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* The disk gets it as it comes, so that others' syncs never queue behind all of it at once. */
enum { WRITE_BACK_BYTES = 8 * MIB, PRIVATE = S_IRUSR | S_IWUSR };

struct private_file {
    const char *path;
    char *folder;
    char *draft_path;
    bool has_draft_name;
    int descriptor;
    size_t unsent;
};

status private_file_open(private_file **out, const char *path, error *err)
{
    struct stat facts;

    *out = NULL;
    if (lstat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return error_set(err, STATUS_INVALID,
                         "%s is not a plain file; name one, or - for standard output", path);

    private_file *self = NEW(private_file);
    char *copy = memory_copy_string(path);

    self->path = path;
    self->folder = memory_copy_string(dirname(copy));
    self->draft_path = string_format("%s/.%s", self->folder, file_name_random(".partial").text);
    free(copy);

    /* Without a name, it goes away however the process ends. It is given one through /proc. */
    self->descriptor = files_exist("/proc/self/fd")
                           ? open(self->folder, O_RDWR | O_TMPFILE | O_CLOEXEC, PRIVATE)
                           : -1;
    if (self->descriptor < 0) {
        self->descriptor = open(self->draft_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE);
        self->has_draft_name = self->descriptor >= 0;
    }
    if (self->descriptor >= 0) {
        *out = self;
        return STATUS_OK;
    }

    status result = error_system(err, "cannot create %s", path);

    private_file_close(self);
    return result;
}

status private_file_write(void *file, slice bytes, error *err)
{
    private_file *self = file;

    self->unsent += bytes.length;
    while (bytes.length > 0) {
        ssize_t written = write(self->descriptor, bytes.data, bytes.length);

        if (written < 0 && errno != EINTR)
            return error_system(err, "cannot write %s", self->path);
        bytes = slice_after(bytes, (size_t)MAXIMUM(written, 0));
    }
    if (self->unsent >= WRITE_BACK_BYTES) {
        /* Only a hint: the sync at the end reports any failure. */
        (void)sync_file_range(self->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
        self->unsent = 0;
    }
    return STATUS_OK;
}

status private_file_commit(private_file *self, error *err)
{
    char *handle = string_format("/proc/self/fd/%d", self->descriptor);
    bool is_synced = fsync(self->descriptor) == 0;

    if (is_synced && !self->has_draft_name)
        self->has_draft_name =
            linkat(AT_FDCWD, handle, AT_FDCWD, self->draft_path, AT_SYMLINK_FOLLOW) == 0;

    status result = is_synced && self->has_draft_name && rename(self->draft_path, self->path) == 0
                        ? files_sync(self->folder, err)
                        : error_system(err, "cannot write %s", self->path);

    free(handle);
    return result;
}

void private_file_close(private_file *self)
{
    if (self == NULL)
        return;
    if (self->has_draft_name)
        (void)unlink(self->draft_path);
    if (self->descriptor >= 0)
        close(self->descriptor);
    free(self->draft_path);
    free(self->folder);
    free(self);
}
