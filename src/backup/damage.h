/* The kinds of stored things, and what to do when one is damaged. */
#ifndef AISLE_BACKUP_DAMAGE_H
#define AISLE_BACKUP_DAMAGE_H

#include "base/json.h"

typedef enum stored_kind {
    STORED_DATABASE,
    STORED_JOBS,
    STORED_EVENTS,
    STORED_LOG,
    STORED_SNAPSHOT,
    STORED_SPARE_SNAPSHOT, /* an earlier or a held one */
    STORED_CHANGES,
    STORED_FIXED_PRICES,
    STORED_SPARE_FIXED_PRICES, /* of the pricing's version before */
    STORED_POPULARITY,
    STORED_INDEX,
    STORED_LEDGER,
    STORED_KIND_COUNT,
} stored_kind;

/* By its name in reports. STORED_KIND_COUNT if there is none. */
stored_kind stored_kind_named(const char *name);

/* It can be made again from the rest, with nothing lost. */
bool stored_kind_is_derived(stored_kind kind);

typedef struct stored_thing {
    stored_kind kind;
    const char *catalog; /* NULL for what all catalogs share */
    const char *path;    /* within the data folder */
    const char *source;  /* of a snapshot */
    const char *digest;  /* likewise */
} stored_thing;

/* Appends to a report's "damaged". `problem` goes on from the path, as "is missing" does. */
json_object *damage_add(json_object *damaged, const stored_thing *thing, const char *problem);

/* Importing one source needs the others' snapshots, so all that are lost share one remedy. */
void damage_join_remedies(json_object *damaged, const char *catalog);

/* For a file that claims a newer format. No checksum covers that number, so it may be either. */
void damage_mark_newer(json_object *damage);
bool damage_is_newer(json_object *damage);

#endif
