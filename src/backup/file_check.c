#include "backup/file_check.h"

#include "index/index_check.h"
#include "jobs/ledger.h"
#include "pricing/fixed_list.h"
#include "release/difference.h"
#include "release/import_job.h"
#include "store/change_file.h"
#include "store/popularity_scores.h"
#include "store/snapshot_format.h"

static status read_records(const snapshot *file, error *err)
{
    size_t count = snapshot_count(file);
    uint32_t *order = snapshot_storage_order(file);
    snapshot_reader *reader = snapshot_reader_new();
    status result = STATUS_OK;
    record unused;

    for (size_t i = 0; result == STATUS_OK && i < count + snapshot_spare_count(file); i++)
        result = snapshot_read(&unused, reader, file, i < count ? order[i] : (uint32_t)i, err);
    snapshot_reader_free(reader);
    free(order);
    return result;
}

static status check_snapshot(const listed_file *file, error *err)
{
    offer_set *offers = NULL;
    status result = container_check(file->link, SNAPSHOT_KIND, err);

    if (result == STATUS_OK && (result = offer_set_open(&offers, file->link, err)) == STATUS_OK)
        result = read_records(offer_set_snapshot(offers), err);
    if (result == STATUS_OK &&
        !slice_is(slice_of(file->thing.digest), hash_text_of(difference_digest(offers)).digits))
        result = error_set(err, STATUS_CORRUPT, "has other offers than were imported");
    offer_set_release(offers);
    return result;
}

static status check_changes(const char *path, error *err)
{
    snapshot *changes = NULL;
    status result = container_check(path, SNAPSHOT_KIND, err);

    if (result == STATUS_OK && (result = change_file_open(&changes, path, err)) == STATUS_OK)
        result = read_records(changes, err);
    snapshot_close(changes);
    return result;
}

status file_check(const listed_file *file, error *err)
{
    switch (file->thing.kind) {
    case STORED_SNAPSHOT:
    case STORED_SPARE_SNAPSHOT:
        return check_snapshot(file, err);
    case STORED_CHANGES:
        return check_changes(file->link, err);
    case STORED_POPULARITY:
        return container_check(file->link, &popularity_scores_kind, err);
    case STORED_INDEX:
        return index_check_file(file->link, err);
    case STORED_LEDGER:
        return container_check(file->link, &ledger_kind, err);
    default:
        return container_check(file->link, &fixed_list_kind, err);
    }
}
