/* What a batch of API writes has to know of its sources, which the first write to each one makes.
 */
#ifndef AISLE_SYNC_WRITE_SOURCES_H
#define AISLE_SYNC_WRITE_SOURCES_H

#include "model/money.h"
#include "store/catalog.h"

typedef struct write_source {
    char name[NAME_MAX_LENGTH + 1];
    currency unit; /* of prices that name none, if it has its own */
    bool allows_free;
    bool is_supplement;
    bool is_changed;
} write_source;

/* Starts as {0}. */
typedef struct write_sources {
    string_table names;
    VECTOR(write_source *) beside;
    write_source *last;
} write_sources;

/* `target` is NULL if there is no catalog yet. *out lasts until the list is cleared.
 * STATUS_INVALID: it cannot be written to. */
status write_sources_find(write_source **out, write_sources *self, catalog *target, slice name,
                          error *err);

/* One that was found before. */
write_source *write_sources_get(write_sources *self, slice name);

/* Within the commit's transaction, lists those that are changed among the catalog's sources. */
status write_sources_record(const write_sources *self, database *db, error *err);

void write_sources_clear(write_sources *self);

#endif
