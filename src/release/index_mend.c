#include "release/index_mend.h"

#include "index/generation.h"
#include "store/manifest.h"

static status try_index(error *cause, const catalog_address *address)
{
    catalog *target = NULL;
    folder_lock lock = {0};
    manifest live = {0};
    generation index = {0};
    status opened = STATUS_OK;

    if (catalog_open(&target, address->data_folder, slice_of(address->name), CATALOG_EXISTING,
                     cause) == STATUS_OK &&
        catalog_lock_files(&lock, target, LOCK_SHARED, cause) == STATUS_OK &&
        manifest_load(&live, target, MANIFEST_LIVE, cause) == STATUS_OK && live.release > 0)
        opened = generation_open(&index, target->index_folder, live.generation, NULL, cause);
    generation_close(&index);
    manifest_free(&live);
    folder_lock_release(&lock);
    catalog_close(target);
    return opened;
}

bool index_mend(index_mender *self, const catalog_address *address)
{
    json_object *report;
    error news;
    status opened = try_index(&news, address);

    /* Only once, or two versions that share a folder would take turns at it for ever. */
    if (opened == STATUS_TOO_NEW && !self->has_replaced_newer)
        error_write(&news, "a file of the index is in the format of a newer Aisle");
    else if (opened != STATUS_CORRUPT && opened != STATUS_TOO_OLD)
        return true;
    error_write(&news, "%s; rebuilding the index of the catalog %s from its stored offers",
                news.message, address->name);
    self->log(news.message);

    status result =
        reindex_run(&report, address, &(reindex_options){.only_if_damaged = true}, &news);

    if (result == STATUS_OK)
        error_write(&news, "the index of the catalog %s is rebuilt, as release %s", address->name,
                    json_member_string(report, "release"));
    else
        error_prefix(&news, "cannot rebuild the index of the catalog %s: ", address->name);
    self->log(news.message);
    self->has_replaced_newer |= opened == STATUS_TOO_NEW && result == STATUS_OK;
    json_object_put(report);
    return result == STATUS_OK;
}
