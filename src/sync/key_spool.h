/* A list of any length, in a temporary file: written once, then read in order. */
#ifndef AISLE_SYNC_KEY_SPOOL_H
#define AISLE_SYNC_KEY_SPOOL_H

#include "base/arena.h"

#include <stdio.h>

/* Starts as {.folder = ...}. The file has no name, and is made for the first key. */
typedef struct key_spool {
    const char *folder;
    FILE *file;
    size_t count; /* that are yet to be taken */
    bool is_rewound;
    VECTOR(slice) taken;
    arena pool;
} key_spool;

status key_spool_add(key_spool *self, slice key, error *err);

/* The next `most`, or all that are left. *out is borrowed until the next call. */
status key_spool_take(slice_list *out, key_spool *self, size_t most, error *err);

void key_spool_free(key_spool *self);

#endif
