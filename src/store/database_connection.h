/* What database.c and database_file.c share. */
#ifndef AISLE_STORE_DATABASE_CONNECTION_H
#define AISLE_STORE_DATABASE_CONNECTION_H

#include "store/database.h"

#include <sqlite3.h>

struct database {
    sqlite3 *connection;
    char *path;
    bool is_in_doubt; /* a failed commit may be whole in the log, where a recovery would find it */
};

/* The error of the connection's last call. */
status database_failure(const database *db, error *err);

status database_run_script(database *db, const char *script, error *err);

/* How many migrations it has had. */
status database_version(int64_t *out, database *db, error *err);

#endif
