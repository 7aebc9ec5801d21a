#include "release/fold.h"

#include "index/index_update.h"
#include "release/fold_file.h"

typedef struct fold {
    catalog *target;
    fold_kind kind;
    workspace staged;
    stored_offers *before;
    manifest next;
    string_table index_files;
} fold;

/* Readers tell folds apart by their positions, so each needs one of its own. */
static status add_empty_row(database *db, error *err)
{
    log_head head;
    status result = database_begin(db, err);

    if (result != STATUS_OK)
        return result;
    if ((result = change_log_head(&head, db, err)) == STATUS_OK)
        result = change_log_append(db, head.position + 1, SLICE(""), err);
    return database_end(db, result, err);
}

static status open_offers(fold *self, error *err)
{
    catalog *target = self->target;
    status result = manifest_load(&self->next, target, MANIFEST_LIVE, err);

    if (result == STATUS_OK && (result = stored_offers_open(&self->before, &self->next, target,
                                                            NULL, NULL, err)) == STATUS_OK)
        result = change_tail_catch_up(self->before->tail, target->db, err);
    return result;
}

static status update_index(fold *self, slice_list changed, error *err)
{
    const manifest *release = &self->before->release;
    stored_offers *after;
    generation base;
    error ignored;

    /* An index that cannot be opened is simply built again. */
    bool has_base = generation_open(&base, self->target->index_folder, release->generation, NULL,
                                    &ignored) == STATUS_OK;
    status result =
        stored_offers_open(&after, &self->next, self->target, &self->staged, self->before, err);
    const index_update update = {
        after,   has_base ? &base : NULL,       release,
        changed, .folder = self->staged.folder, .tidies = self->kind == FOLD_AND_TIDY};

    if (result == STATUS_OK)
        result = index_update_run(&self->next.generation, &self->index_files, &update, err);
    stored_offers_release(after);
    generation_close(&base);
    return result;
}

static status commit(fold *self, error *err)
{
    catalog *target = self->target;
    folder_lock lock;
    error ignored;
    status result = catalog_lock_commits(&lock, target, err);

    if (result == STATUS_OK &&
        (result = workspace_move_in(&self->staged, target, err)) == STATUS_OK &&
        (result = database_begin(target->db, err)) == STATUS_OK) {
        if ((result = manifest_update(target, &self->next, &self->index_files, err)) == STATUS_OK)
            result = change_log_drop(target->db, self->next.folded_at, err);
        result = database_end(target->db, result, err);
        (void)catalog_sweep(target, &ignored);
    }
    folder_lock_release(&lock);
    return result;
}

static status build_and_commit(fold *self, error *err)
{
    key_list changed = {0};
    status result;

    self->next.folded_at = change_tail_end(self->before->tail);
    if ((result = workspace_open(&self->staged, self->target, err)) == STATUS_OK &&
        (result = fold_file_write(&self->next, &changed, self->before, self->target, &self->staged,
                                  err)) == STATUS_OK &&
        (result = update_index(self, (slice_list){changed.items, changed.count}, err)) ==
            STATUS_OK &&
        (result = files_sync_all(self->staged.folder, err)) == STATUS_OK)
        result = commit(self, err);
    free(changed.items);
    return result;
}

status fold_run(catalog *target, fold_kind kind, error *err)
{
    fold self = {.target = target, .kind = kind};
    folder_lock lock;
    status result = catalog_lock_builds(&lock, target, LOCK_EXCLUSIVE_IF_FREE, err);

    if (result == STATUS_OK && kind == FOLD_AND_TIDY)
        result = add_empty_row(target->db, err);
    if (result == STATUS_OK && (result = open_offers(&self, err)) == STATUS_OK &&
        change_tail_end(self.before->tail) > self.next.folded_at)
        result = build_and_commit(&self, err);
    workspace_close(&self.staged);
    folder_lock_release(&lock);
    stored_offers_release(self.before);
    manifest_free(&self.next);
    string_table_free(&self.index_files);
    return result;
}
