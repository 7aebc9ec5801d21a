/* A catalog's events, in a database of their own, so that they never wait for a release or a live
 * change and no server takes them for one. One thread at a time. */
#ifndef AISLE_EVENTS_EVENT_STORE_H
#define AISLE_EVENTS_EVENT_STORE_H

#include "events/event.h"
#include "store/catalog.h"

#define EVENTS_DATABASE "events.db"

/* In a catalog's folder. The caller closes *out, which is NULL if CATALOG_EXISTING found none.
 * Those that only read take that for a store without events. */
status event_store_open(database **out, const char *catalog_folder, catalog_mode mode, error *err);

/* Within a transaction. Adds those whose ids are new, and says how many they were. */
status event_store_add(size_t *added, database *store, const event *items, size_t count,
                       error *err);

/* The event lasts until the visitor returns. */
typedef status (*event_visitor)(void *context, const event *item, error *err);

/* From `since` to before `until`, by time and then by arrival. An expired event may still be
 * there, so `since` should not be before event_settings_oldest. */
status event_store_walk(database *store, int64_t since, int64_t until, event_visitor visit,
                        void *context, error *err);

/* Those with numbers in (after, last], by arrival. */
status event_store_walk_numbers(database *store, int64_t after, int64_t last, event_visitor visit,
                                void *context, error *err);

/* The number of the last event that was ever added, or zero. */
status event_store_last_number(int64_t *out, database *store, error *err);

/* How many events callers without a write key have added on a day, which counts from 1970. */
status event_store_count_public(int64_t *out, database *store, int64_t day, error *err);
status event_store_note_public(database *store, int64_t day, int64_t count, error *err);

/* Deletes at most so many of those from before the time. */
status event_store_delete(int64_t *deleted, database *store, int64_t before, int64_t most,
                          error *err);

/* Deletes those whose ids start so. The count of such calls tells an index to start afresh. */
status event_store_withdraw(database *store, const char *id_prefix, error *err);
status event_store_count_withdrawals(int64_t *out, database *store, error *err);

/* The log still has the pages of deleted events. It stays as it is while others use it. This is the
 * last call before the store is closed. */
status event_store_empty_log(database *store, error *err);

/* Reads every event. STATUS_CORRUPT names the first that is damaged. */
status event_store_check(database *store, error *err);

#endif
