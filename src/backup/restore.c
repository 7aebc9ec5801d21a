/* All is unpacked and verified in a folder within the data folder, which may be a mount point with
 * no room beside it. aisle.db moves up last, and until then there is no catalog. */
#include "backup/backup.h"
#include "backup/damage.h"
#include "backup/resumption.h"
#include "backup/unpack.h"
#include "base/arena.h"
#include "store/catalog.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAGE "restoring.partial"

static const char *const parts[] = {"plugins", "catalogs", CONTROL_DATABASE};

typedef struct restoration {
    const char *data_folder;
    const char *stage;
    bool made_folder;
    size_t moved; /* of the parts */
    arena pool;
} restoration;

static status check_is_empty(const char *folder, error *err)
{
    static const char *const harmless[] = {".", "..", "lost+found", STAGE};
    DIR *listing = opendir(folder);
    status result = STATUS_OK;

    if (listing == NULL)
        return error_system(err, "cannot list %s", folder);
    for (const struct dirent *item; result == STATUS_OK && (item = readdir(listing)) != NULL;) {
        size_t at = 0;

        while (at < COUNT_OF(harmless) && strcmp(item->d_name, harmless[at]) != 0)
            at++;
        if (at == COUNT_OF(harmless))
            result = error_set(err, STATUS_CONFLICT,
                               "%s is not empty, since it has %s; move it away, or name another "
                               "folder with --data",
                               folder, item->d_name);
    }
    closedir(listing);
    return result;
}

/* A new folder is as private as the archive was. */
static status take_folder(folder_lock *lock, restoration *self, error *err)
{
    bool was_there = files_exist(self->data_folder);
    status result = files_make_folder(self->data_folder, err);

    if (result == STATUS_OK &&
        (result = folder_lock_take(lock, self->data_folder, LOCK_EXCLUSIVE_IF_FREE, err)) ==
            STATUS_OK)
        result = check_is_empty(self->data_folder, err);
    if (result != STATUS_OK)
        return result;
    self->made_folder = !was_there;
    self->stage = arena_printf(&self->pool, "%s/" STAGE, self->data_folder);
    files_remove(self->stage); /* what a killed restore left */
    if ((self->made_folder && chmod(self->data_folder, S_IRWXU) != 0) ||
        mkdir(self->stage, S_IRWXU) != 0)
        return error_system(err, "cannot write to %s", self->data_folder);
    return STATUS_OK;
}

/* The first that is not of a derived file, or NULL. */
static json_object *find_loss(json_object *damaged)
{
    for (size_t i = 0; i < json_length(damaged); i++) {
        json_object *damage = json_object_array_get_idx(damaged, i);

        if (!stored_kind_is_derived(stored_kind_named(json_member_string(damage, "kind"))))
            return damage;
    }
    return NULL;
}

/* An index is of no use if another version of Aisle made the backup, and is then built again. */
static status verify_stage(json_object **report, const restoration *self, const progress *reporter,
                           error *err)
{
    verify_options options = {.progress = reporter};
    status result = verify_run(report, self->stage, &options, err);
    json_object *damaged = json_member(*report, "damaged");
    json_object *fault = find_loss(damaged);

    if (json_length(damaged) > 0 && fault == NULL) {
        json_object_put(*report);
        options.repairs = true;
        result = verify_run(report, self->stage, &options, err);
        damaged = json_member(*report, "damaged");
        fault = json_length(damaged) > 0 ? json_object_array_get_idx(damaged, 0) : NULL;
    }
    if (fault != NULL)
        result = error_set(err, STATUS_CORRUPT, "%s %s%s", json_member_string(fault, "path"),
                           json_member_string(fault, "problem"),
                           damage_is_newer(fault) ? "" : "; use an earlier backup");
    if (result != STATUS_OK) {
        error_prefix(err, "in the archive, ");
        return result;
    }
    json_object_object_del(*report, "ok");
    json_object_object_del(*report, "damaged");
    json_object_object_del(*report, "repaired");
    return STATUS_OK;
}

static status prepare_catalogs(json_object *report, const restoration *self, bool pauses,
                               error *err)
{
    json_object *names = json_member(report, "catalogs");
    json_object *paused = json_add_array(report, "paused");
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < json_length(names); i++) {
        json_object *name = json_object_array_get_idx(names, i);
        const catalog_address address = {self->stage, json_object_get_string(name)};
        bool is_paused;

        result = resumption_prepare(&is_paused, &address, pauses, err);
        if (is_paused)
            json_object_array_add(paused, json_object_get(name));
    }
    return result;
}

/* Releases and versions will be numbered as the original's later ones were, whose cursors and ETags
 * must not pass for theirs. */
static status renew_secret(const restoration *self, error *err)
{
    database *control;
    status result = control_open(&control, self->stage, CATALOG_EXISTING, err);

    if (result == STATUS_OK)
        result = database_execute(
            control, SQL("UPDATE settings SET value = hex(randomblob(32)) WHERE name = 'secret'"),
            err);
    database_close(control);
    return result;
}

static const char *part_in(restoration *self, const char *folder, size_t part)
{
    return arena_printf(&self->pool, "%s/%s", folder, parts[part]);
}

static status move_up(restoration *self, error *err)
{
    status result = check_is_empty(self->data_folder, err);

    while (result == STATUS_OK && self->moved < COUNT_OF(parts)) {
        const char *from = part_in(self, self->stage, self->moved);

        if (rename(from, part_in(self, self->data_folder, self->moved)) != 0 && errno != ENOENT)
            return error_system(err, "cannot move %s", from);
        self->moved++;
        result = files_sync(self->data_folder, err);
    }
    return result;
}

static void undo(restoration *self)
{
    while (self->moved > 0)
        files_remove(part_in(self, self->data_folder, --self->moved));
    if (self->made_folder)
        (void)rmdir(self->data_folder);
}

status restore_run(json_object **report, const char *data_folder, const restore_options *options,
                   error *err)
{
    restoration self = {.data_folder = data_folder};
    json_object *label = NULL;
    folder_lock lock = {0};
    status result;

    *report = NULL;
    if ((result = take_folder(&lock, &self, err)) == STATUS_OK &&
        (result = backup_unpack(&label, self.stage, options, err)) == STATUS_OK &&
        (result = verify_stage(report, &self, options->progress, err)) == STATUS_OK &&
        (result = renew_secret(&self, err)) == STATUS_OK &&
        (result = prepare_catalogs(*report, &self, !options->resumes, err)) == STATUS_OK) {
        json_set_slice(*report, "created_at", json_slice(json_member(label, "created_at")));
        result = move_up(&self, err);
    }
    if (self.stage != NULL)
        files_remove(self.stage);
    if (result != STATUS_OK) {
        undo(&self);
        json_object_put(*report);
        *report = NULL;
    }
    folder_lock_release(&lock);
    json_object_put(label);
    arena_free(&self.pool);
    return result;
}
