#ifndef AISLE_EVENTS_EVENT_EXPIRY_H
#define AISLE_EVENTS_EVENT_EXPIRY_H

#include "store/catalog.h"

#include <stdatomic.h>
#include <stdint.h>

/* Deletes the events that are past the catalog's retention, a few at a time so that new ones need
 * not wait, and overwrites their bytes. It stops early once *cancelled, unless NULL, is set. */
status events_expire(int64_t *deleted, const char *data_folder, const char *catalog_name,
                     const atomic_bool *cancelled, error *err);

/* Deletes the events whose ids start so, whatever their age. */
status events_withdraw(const catalog *target, const char *id_prefix, error *err);

#endif
