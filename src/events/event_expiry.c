#include "events/event_expiry.h"

#include "events/event_files.h"
#include "events/event_settings.h"
#include "events/event_store.h"

#include <unistd.h>

/* SQLite has no queue for its lock, so writers get it only if it is left free for a while. */
enum { EVENTS_PER_DELETE = 2000, PAUSE_MICROSECONDS = 25000 };

static status delete_some(int64_t *count, const catalog *target, database *store, int64_t oldest,
                          error *err)
{
    event_files files;
    status result;

    if ((result = event_files_take(&files, target->folder, err)) == STATUS_OK &&
        (result = event_files_remove_before(&files, oldest, err)) == STATUS_OK)
        result = event_store_delete(count, store, oldest, EVENTS_PER_DELETE, err);
    event_files_release(&files);
    return result;
}

static status delete_expired(int64_t *deleted, catalog *target, database *store,
                             const atomic_bool *cancelled, error *err)
{
    event_settings settings;
    int64_t count;
    status result;

    /* The settings are read each time, so that putting a mistake right stops the loss. */
    while ((result = event_settings_read(&settings, target, err)) == STATUS_OK &&
           (result = delete_some(&count, target, store,
                                 event_settings_oldest(&settings, clock_now()), err)) ==
               STATUS_OK) {
        *deleted += count;
        if (count < EVENTS_PER_DELETE || (cancelled != NULL && *cancelled))
            return event_store_empty_log(store, err);
        usleep(PAUSE_MICROSECONDS);
    }
    return result;
}

status events_expire(int64_t *deleted, const char *data_folder, const char *catalog_name,
                     const atomic_bool *cancelled, error *err)
{
    database *store = NULL;
    catalog *target;
    status result =
        catalog_open(&target, data_folder, slice_of(catalog_name), CATALOG_EXISTING, err);

    *deleted = 0;
    if (result == STATUS_OK)
        result = event_store_open(&store, target->folder, CATALOG_EXISTING, err);
    if (store != NULL && result == STATUS_OK)
        result = delete_expired(deleted, target, store, cancelled, err);
    database_close(store);
    catalog_close(target);
    return result;
}

status events_withdraw(const catalog *target, const char *id_prefix, error *err)
{
    event_files files = {0};
    database *store;
    status result = event_store_open(&store, target->folder, CATALOG_EXISTING, err);

    if (store != NULL && (result = event_files_take(&files, target->folder, err)) == STATUS_OK &&
        (result = event_files_remove_before(&files, INT64_MAX, err)) == STATUS_OK)
        result = event_store_withdraw(store, id_prefix, err);
    event_files_release(&files);
    database_close(store);
    return result;
}
