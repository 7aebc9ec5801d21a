/* A file that only its owner may read, and that gets its name once it is whole and durable. */
#ifndef AISLE_BACKUP_PRIVATE_FILE_H
#define AISLE_BACKUP_PRIVATE_FILE_H

#include "base/buffer.h"

typedef struct private_file private_file;

/* `path` is borrowed. The caller closes *out, which is NULL after a failure. */
status private_file_open(private_file **out, const char *path, error *err);
status private_file_write(void *file, slice bytes, error *err);

/* Replaces whatever file had the name. */
status private_file_commit(private_file *self, error *err);

/* Leaves nothing behind unless it was committed. */
void private_file_close(private_file *self);

#endif
