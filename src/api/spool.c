#include "api/spool.h"

#include "base/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

void spool_open(spool *out, const char *folder)
{
    char *name = string_format("%s/upload-XXXXXX", folder);

    *out = (spool){.is_open = true, .folder = folder, .descriptor = mkostemp(name, O_CLOEXEC)};
    if (out->descriptor < 0 || unlink(name) != 0)
        out->failure = errno;
    snprintf(out->path, sizeof out->path, "/proc/self/fd/%d", out->descriptor);
    free(name);
}

void spool_append(spool *self, slice bytes)
{
    while (self->failure == 0 && bytes.length > 0) {
        ssize_t written = write(self->descriptor, bytes.data, bytes.length);

        if (written >= 0)
            bytes = slice_after(bytes, (size_t)written);
        else if (errno != EINTR)
            self->failure = errno;
    }
}

status spool_path(const char **out, const spool *self, error *err)
{
    *out = self->path;
    if (!self->is_open)
        return error_set(err, STATUS_UNAVAILABLE,
                         "the key was not known yet when the upload began; send the file again");
    if (self->failure == ENOSPC || self->failure == EDQUOT)
        return error_set(err, STATUS_UNAVAILABLE,
                         "the server's disk has no room for the file; compress it, or have some "
                         "space freed");
    errno = self->failure;
    return self->failure == 0 ? STATUS_OK
                              : error_system(err, "cannot store the upload in %s", self->folder);
}

void spool_close(spool *self)
{
    if (self->is_open && self->descriptor >= 0)
        close(self->descriptor);
    *self = (spool){0};
}
