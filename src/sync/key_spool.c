#include "sync/key_spool.h"

#include "base/buffer.h"

#include <fcntl.h>
#include <unistd.h>

static FILE *open_unnamed(const char *folder)
{
    char *path = string_format("%s/keys-XXXXXX", folder);
    int descriptor = mkostemp(path, O_CLOEXEC);

    if (descriptor >= 0)
        (void)unlink(path);
    free(path);
    return descriptor >= 0 ? fdopen(descriptor, "w+") : NULL;
}

status key_spool_add(key_spool *self, slice key, error *err)
{
    uint32_t length = (uint32_t)key.length;

    if (self->file == NULL)
        self->file = open_unnamed(self->folder);
    if (self->file == NULL || fwrite(&length, sizeof length, 1, self->file) != 1 ||
        (length > 0 && fwrite(key.data, length, 1, self->file) != 1))
        return error_system(err, "cannot write a temporary file in %s", self->folder);
    self->count++;
    return STATUS_OK;
}

static bool take_one(key_spool *self)
{
    uint32_t length;

    if (!self->is_rewound && (fflush(self->file) != 0 || fseek(self->file, 0, SEEK_SET) != 0))
        return false;
    self->is_rewound = true;
    if (fread(&length, sizeof length, 1, self->file) != 1)
        return false;

    char *bytes = ARENA_ARRAY(&self->pool, char, length);

    VECTOR_PUSH(&self->taken, (slice){bytes, length});
    self->count--;
    return fread(bytes, 1, length, self->file) == length;
}

status key_spool_take(slice_list *out, key_spool *self, size_t most, error *err)
{
    *out = (slice_list){0};
    arena_reset(&self->pool);
    self->taken.count = 0;
    while (self->count > 0 && self->taken.count < most) {
        if (!take_one(self))
            return error_system(err, "cannot read a temporary file in %s", self->folder);
    }
    *out = (slice_list){self->taken.items, self->taken.count};
    return STATUS_OK;
}

void key_spool_free(key_spool *self)
{
    if (self->file != NULL)
        (void)fclose(self->file);
    free(self->taken.items);
    arena_free(&self->pool);
    *self = (key_spool){.folder = self->folder};
}
