/* Folders, syncing and locks. */
#ifndef AISLE_STORE_FILES_H
#define AISLE_STORE_FILES_H

#include "base/string_table.h"

enum { FILE_NAME_SIZE = 32 };

/* Stored files get random names, so that no name chosen by a user becomes a path. */
typedef struct file_name {
    char text[FILE_NAME_SIZE];
} file_name;

/* `ending` is, for example, ".segment". */
file_name file_name_random(const char *ending);

/* Whether a name read from storage is one that file_name_random could have made. */
bool file_name_parse(file_name *out, slice text);

bool files_exist(const char *path);

/* Missing, or without a byte. */
bool files_is_blank(const char *path);

/* Makes the folder and its parents, durably, unless they exist. */
status files_make_folder(const char *path, error *err);

/* Adds the names in the folder to `out`. */
status files_list(string_table *out, const char *folder, error *err);

/* Syncs a file or a folder. */
status files_sync(const char *path, error *err);

/* Syncs every file in the folder, in one batch if they are many. */
status files_sync_all(const char *folder, error *err);

/* Removes a file, or a folder with all in it, as far as it can. */
void files_remove(const char *path);

/* The bytes of all the files in and below the folder. */
uint64_t files_size(const char *folder);

struct stat;

/* It changes when the file is written to, cut or replaced. */
uint64_t files_stamp(const struct stat *facts);

/* It changes when that of a file in the folder does, or when one comes or goes. */
uint64_t files_stamp_all(const char *folder);

typedef enum lock_mode {
    LOCK_SHARED,
    LOCK_EXCLUSIVE,
    LOCK_SHARED_IF_FREE,
    LOCK_EXCLUSIVE_IF_FREE,
} lock_mode;

/* A lock on a folder, which ends with the process however it ends. It starts as {0}. */
typedef struct folder_lock {
    bool held;
    int descriptor;
} folder_lock;

/* STATUS_CONFLICT: it was asked for only if free, and is taken. */
status folder_lock_take(folder_lock *out, const char *folder, lock_mode mode, error *err);
void folder_lock_release(folder_lock *lock);

#endif
