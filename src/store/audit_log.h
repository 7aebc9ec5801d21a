/* Who changed what, and when, in aisle.db. */
#ifndef AISLE_STORE_AUDIT_LOG_H
#define AISLE_STORE_AUDIT_LOG_H

#include "store/catalog.h"

/* Each catalog keeps its own latest, so that no catalog's admin can push out another's. */
enum { AUDIT_KEPT = 10000, AUDIT_PAGE = 50, AUDIT_LONGEST_PAGE = 1000 };

typedef struct audit_entry {
    const char *catalog; /* NULL for a change to the whole data folder, such as a new key */
    const char *who;
    slice action; /* without secrets; a long one is cut */
    const char *outcome;
} audit_entry;

/* Does nothing in a folder that has no data yet. */
status audit_log_add(const char *data_folder, const audit_entry *entry, error *err);

typedef struct audit_request {
    const char *catalog; /* NULL for all */
    bool with_folder;    /* beside a catalog's entries, those of the whole folder */
    int64_t before;      /* an entry's number, or zero for the latest */
    int64_t limit;
    const char *key_id; /* unless NULL, also that key's own changes to the whole folder */
} audit_request;

/* {"entries": [{"number", "at", "who", "catalog", "action", "outcome"}]}, newest first. The caller
 * puts it. */
status audit_log_read(json_object **out, const char *data_folder, const audit_request *wanted,
                      error *err);

#endif
