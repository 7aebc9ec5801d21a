/* Where a catalog is kept. Commands and servers share the folder.
 *
 * docs/compatibility.md lists the files, and says how to change a format. A new kind of file that
 * has to last also needs a place in backup/inventory.c. */
#ifndef AISLE_STORE_CATALOG_H
#define AISLE_STORE_CATALOG_H

#include "store/database.h"
#include "store/files.h"

#define CONTROL_DATABASE "aisle.db"
#define CATALOG_DATABASE "catalog.db"

enum { CATALOG_SECRET_LENGTH = 32, NAME_MAX_LENGTH = 100 };

/* One thread at a time. */
typedef struct catalog {
    char *name;
    char *folder;
    char *snapshots_folder;
    char *index_folder;
    char *work_folder;
    char *plugins_folder; /* which need not exist */
    database *db;
    unsigned char secret[CATALOG_SECRET_LENGTH];
} catalog;

typedef enum catalog_mode {
    CATALOG_EXISTING,
    CATALOG_CREATE,
    CATALOG_READ, /* an existing one, as database_open_to_read has it */
} catalog_mode;

/* Names of catalogs, sources and channels. `kind` is one of those words, for the message. */
status name_check(const char *kind, slice name, error *err);

/* Opens aisle.db. The caller closes *out, which is NULL if CATALOG_EXISTING found none. */
status control_open(database **out, const char *data_folder, catalog_mode mode, error *err);

/* As database_select on aisle.db. A folder without one has no rows. */
status control_select(json_object **rows, const char *data_folder, sql statement, error *err);

/* The caller closes *out, which is NULL after a failure. STATUS_NOT_FOUND: see catalog_missing. */
status catalog_open(catalog **out, const char *data_folder, slice name, catalog_mode mode,
                    error *err);
void catalog_close(catalog *target);

/* The error for a catalog that was never made. */
#define catalog_missing(name, err)                                                                 \
    error_set(err, STATUS_NOT_FOUND,                                                               \
              "the catalog \"%.*s\" has no offers yet; run `aisle import FILE` or `aisle demo`",   \
              SLICE_ARGUMENTS(name))

/* The same for one that has no release. It says where its offers are to come from. */
void catalog_explain_empty(const catalog *target, error *err);
#define catalog_empty(target, err) (catalog_explain_empty(target, err), STATUS_NOT_FOUND)

#define data_folder_missing(folder, err)                                                           \
    error_set(err, STATUS_NOT_FOUND, "%s holds no data of Aisle's; name the folder with --data",   \
              folder)

/* Held to commit a release. */
status catalog_lock_commits(folder_lock *out, const catalog *target, error *err);

/* Shared while a release is built, and exclusive for a fold, which would pull its base away. */
status catalog_lock_builds(folder_lock *out, const catalog *target, lock_mode mode, error *err);

/* Shared from reading a manifest until its files are mapped; exclusive to remove files. */
status catalog_lock_files(folder_lock *out, const catalog *target, lock_mode mode, error *err);

#endif
