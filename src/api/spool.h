/* Keeps an uploaded file on the disk while its request lasts. The file has no name there, so not
 * even a crash leaves it behind. */
#ifndef AISLE_API_SPOOL_H
#define AISLE_API_SPOOL_H

#include "base/slice.h"
#include "base/status.h"

enum { SPOOL_PATH_SIZE = 32 };

/* Starts as {0}. */
typedef struct spool {
    bool is_open;
    const char *folder; /* borrowed */
    int descriptor;
    int failure; /* the first errno, after which the bytes are dropped */
    char path[SPOOL_PATH_SIZE];
} spool;

/* A failure of these two is told by spool_path, since a request is answered only at its end. */
void spool_open(spool *out, const char *folder);
void spool_append(spool *self, slice bytes);

/* *out opens the file from its start, until the spool is closed. */
status spool_path(const char **out, const spool *self, error *err);

void spool_close(spool *self);

#endif
