/* What the files of the database share. */
#ifndef AISLE_STORE_DATABASE_CONNECTION_H
#define AISLE_STORE_DATABASE_CONNECTION_H

#include "store/database.h"

#include <sqlite3.h>

struct database {
    sqlite3 *connection;
    char *path;
    sqlite3_stmt *change_mark; /* kept, since servers poll it; NULL until then */
    bool is_in_doubt; /* a failed commit may be whole in the log, where a recovery would find it */
};

/* The error of the connection's last call. */
status database_failure(const database *db, error *err);

/* STATUS_CORRUPT if a page has failed its checksum since the last call, and else `outcome`. */
status database_name_failed_page(const database *db, status outcome, error *err);

status database_run_script(database *db, const char *script, error *err);

/* How many migrations it has had. */
status database_version(int64_t *out, database *db, error *err);

#endif
