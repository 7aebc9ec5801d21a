#include "store/workspace.h"

#include <stdio.h>

static char *path_in(const char *folder, slice name)
{
    return string_format("%s/%.*s", folder, SLICE_ARGUMENTS(name));
}

static status remove_dead_jobs(const catalog *target, error *err)
{
    string_table names = {0};
    status result = files_list(&names, target->work_folder, err);

    for (size_t i = 0; i < string_table_count(&names); i++) {
        char *path = path_in(target->work_folder, string_table_get(&names, i));
        folder_lock owner;
        error ignored;

        if (folder_lock_take(&owner, path, LOCK_EXCLUSIVE_IF_FREE, &ignored) == STATUS_OK)
            files_remove(path);
        folder_lock_release(&owner);
        free(path);
    }
    string_table_free(&names);
    return result;
}

status workspace_open(workspace *out, const catalog *target, error *err)
{
    folder_lock guard; /* a new folder looks dead until it is locked */
    status result = folder_lock_take(&guard, target->work_folder, LOCK_EXCLUSIVE, err);

    *out = (workspace){string_format("%s/%s", target->work_folder, file_name_random("").text), {0}};
    if (result == STATUS_OK && (result = remove_dead_jobs(target, err)) == STATUS_OK &&
        (result = files_make_folder(out->folder, err)) == STATUS_OK)
        result = folder_lock_take(&out->lock, out->folder, LOCK_EXCLUSIVE, err);
    folder_lock_release(&guard);
    return result;
}

void workspace_close(workspace *self)
{
    if (self->folder != NULL)
        files_remove(self->folder);
    folder_lock_release(&self->lock);
    free(self->folder);
    self->folder = NULL;
}

char *workspace_find(const workspace *self, const catalog *target, file_name name)
{
    char *path =
        self != NULL && self->folder != NULL ? path_in(self->folder, slice_of(name.text)) : NULL;

    if (path != NULL && files_exist(path))
        return path;
    free(path);
    return path_in(target->snapshots_folder, slice_of(name.text));
}

status workspace_move_in(const workspace *self, const catalog *target, error *err)
{
    string_table names = {0};
    status result = files_list(&names, self->folder, err);

    for (size_t i = 0; result == STATUS_OK && i < string_table_count(&names); i++) {
        slice name = string_table_get(&names, i);
        bool is_snapshot = slice_ends_with(name, SLICE(SNAPSHOT_ENDING)) ||
                           slice_ends_with(name, SLICE(CHANGES_ENDING)) ||
                           slice_ends_with(name, SLICE(FIXED_LIST_ENDING)) ||
                           slice_ends_with(name, SLICE(POPULARITY_ENDING));
        char *from = path_in(self->folder, name);
        char *to = path_in(is_snapshot ? target->snapshots_folder : target->index_folder, name);

        if (rename(from, to) != 0)
            result = error_system(err, "cannot move %s to %s", from, to);
        free(from);
        free(to);
    }
    string_table_free(&names);
    if (result == STATUS_OK && (result = files_sync(target->snapshots_folder, err)) == STATUS_OK)
        result = files_sync(target->index_folder, err);
    return result;
}

static status remove_unlisted(catalog *target, const char *folder, sql listing, error *err)
{
    string_table names = {0};
    json_object *rows;
    status result = database_select(&rows, target->db, listing, err);

    for (size_t i = 0; i < json_length(rows); i++)
        string_table_add(&names,
                         json_slice(json_member(json_object_array_get_idx(rows, i), "file")));

    size_t listed = string_table_count(&names);

    if (result == STATUS_OK)
        result = files_list(&names, folder, err);
    for (size_t i = listed; i < string_table_count(&names); i++) {
        char *path = path_in(folder, string_table_get(&names, i));

        files_remove(path);
        free(path);
    }
    json_object_put(rows);
    string_table_free(&names);
    return result;
}

status catalog_sweep(catalog *target, error *err)
{
    folder_lock lock;
    status result = catalog_lock_files(&lock, target, LOCK_EXCLUSIVE, err);

    if (result == STATUS_OK && (result = database_settle(target->db, err)) == STATUS_OK)
        result = remove_unlisted(
            target, target->snapshots_folder,
            SQL("SELECT file FROM snapshots UNION ALL SELECT fixed_file FROM pricing_versions"
                " WHERE number >= (SELECT max(number) - 1 FROM pricing_versions)"
                " UNION ALL SELECT file FROM popularity_versions WHERE file IS NOT NULL"
                " UNION ALL SELECT value FROM json_each((SELECT change_files FROM releases"
                "  ORDER BY number DESC LIMIT 1))"),
            err);
    if (result == STATUS_OK)
        result =
            remove_unlisted(target, target->index_folder, SQL("SELECT file FROM index_files"), err);
    folder_lock_release(&lock);
    return result;
}
