#include "release/publish.h"

#include "base/clock.h"
#include "release/draft.h"
#include "release/pricing_section.h"
#include "release/prune.h"
#include "release/redo_edits.h"

static status insert_release(catalog *target, draft *built, const char *cause, error *err)
{
    manifest *next = &built->next;

    next->release = built->base.release + 1;
    next->created_at = clock_now();
    next->cause = cause;

    status result = manifest_insert(target, next, &built->index_files, err);

    if (result == STATUS_CONFLICT)
        return error_set(err, result,
                         "a snapshot was pruned while it was being released; try again");
    if (result != STATUS_OK)
        return result;

    /* An import that was rolled back is no longer one to go back to. */
    const sql steps[] = {
        SQL_WITH("UPDATE snapshots SET was_released = 1 WHERE NOT was_released AND"
                 " file IN (SELECT snapshot FROM release_sources WHERE release = ?)",
                 sql_integer(next->release)),
        SQL_WITH("UPDATE snapshots AS later SET was_released = 0 WHERE was_released AND"
                 " imported_at > (SELECT imported_at FROM release_sources"
                 "  JOIN snapshots ON file = snapshot"
                 "  WHERE release = ? AND release_sources.source = later.source)",
                 sql_integer(next->release)),
    };

    return database_execute_all(target->db, steps, COUNT_OF(steps), err);
}

static status commit(catalog *target, const workspace *staged, draft *built,
                     const release_change *change, error *err)
{
    status result;
    error ignored;

    if ((result = workspace_move_in(staged, target, err)) != STATUS_OK ||
        (result = database_begin(target->db, err)) != STATUS_OK)
        return result;
    if (change->record != NULL)
        result = change->record(target, change->context, err);
    if (result == STATUS_OK &&
        (change->changes_pricing || built->next.currency != built->base.currency))
        result = pricing_check_currency(target, built->next.currency, err);
    if (result == STATUS_OK && built->differs &&
        (result = insert_release(target, built, change->cause, err)) == STATUS_OK)
        result = redo_edits(target, built, err);
    if (result == STATUS_OK)
        result = prune_catalog(target, built->next.release, err);
    result = database_end(target->db, result, err);

    /* What this leaves behind, the next release removes. */
    (void)catalog_sweep(target, &ignored);
    return result;
}

static status build_durably(draft *out, catalog *target, const workspace *staged,
                            const release_change *change, error *err)
{
    status result = draft_build(out, target, staged, change, err);

    if (result != STATUS_OK)
        return result;
    progress_report(change->progress, "Saving", 0, 0);
    return files_sync_all(staged->folder, err);
}

status release_publish(manifest *out, catalog *target, const workspace *staged,
                       const release_change *change, error *err)
{
    folder_lock building;
    folder_lock lock = {0};
    draft built = {0};
    int64_t live;
    status result;

    *out = (manifest){0};
    if ((result = catalog_lock_builds(&building, target, LOCK_SHARED, err)) != STATUS_OK ||
        (result = build_durably(&built, target, staged, change, err)) != STATUS_OK ||
        (result = catalog_lock_commits(&lock, target, err)) != STATUS_OK ||
        (result = manifest_live_release(&live, target, err)) != STATUS_OK)
        goto done;
    if (live != built.base.release) {
        /* The second build holds the lock, so that a large import cannot lose for ever. */
        draft_discard(&built, staged);
        draft_free(&built);
        if ((result = build_durably(&built, target, staged, change, err)) != STATUS_OK)
            goto done;
    }
    if ((result = commit(target, staged, &built, change, err)) == STATUS_OK)
        manifest_copy(out, &built.next);
done:
    folder_lock_release(&lock);
    folder_lock_release(&building);
    draft_free(&built);
    return result;
}
