/* The messages and rows of a live source that could not become offers. */
#ifndef AISLE_SYNC_DEAD_LETTERS_H
#define AISLE_SYNC_DEAD_LETTERS_H

#include "store/database.h"

typedef struct dead_letter {
    slice place;
    slice message; /* any bytes */
    slice reason;
} dead_letter;

/* These work within a transaction. */
status dead_letters_exist(bool *out, database *db, const char *source, error *err);
status dead_letter_add(database *db, const char *source, const dead_letter *letter, error *err);
status dead_letter_remove(database *db, const char *source, slice place, error *err);

/* Drops the oldest that are past `most` or 256 MiB, and counts them in sources.letters_dropped. */
status dead_letters_trim(database *db, const char *source, int64_t most, error *err);

#endif
