/* The full segments of the index of a catalog's events. Each is a pair of files: NAME, the segment,
 * and NAME.times. They are derived, so none is synced, and one that is not right is removed.
 *
 * They never hold an event that the store does not: whoever writes them holds the folder from
 * before it reads the events, and whoever deletes events holds it and removes their files first. */
#ifndef AISLE_EVENTS_EVENT_FILES_H
#define AISLE_EVENTS_EVENT_FILES_H

#include "index/segment_writer.h"
#include "store/catalog.h"

/* A segment has all that is stored of the events with numbers in (after, last]. */
typedef struct event_span {
    int64_t after;
    int64_t last;
    int64_t earliest;       /* of their times */
    uint64_t last_id_hash;  /* tells this store from another with the same numbers */
    uint64_t language_hash; /* of its words */
} event_span;

typedef struct listed_span {
    file_name name;
    event_span span;
} listed_span;

typedef struct event_files {
    char *folder;
    folder_lock lock;
    VECTOR(listed_span) listed; /* when it was taken, by `after` */
} event_files;

/* Waits until no other thread or process holds the folder. The caller releases *out whatever comes
 * of it. */
status event_files_take(event_files *out, const char *catalog_folder, error *err);
void event_files_release(event_files *self);

bool event_files_have(const event_files *self, file_name name);
void event_files_remove(const event_files *self, file_name name);

/* Durably removes those that have an event from before the time. */
status event_files_remove_before(const event_files *self, int64_t time, error *err);

/* The caller releases `events` and closes `beside`. */
typedef struct event_file {
    file_name name;
    segment *events;
    container beside;
    const int64_t *times; /* of each event, in `beside` */
} event_file;

/* Reads both files through. If they are damaged or of another version, it removes them. */
bool event_files_open(event_file *out, const event_files *self, file_name name);

/* Finishes the writer. `times` has one for each of its events. */
status event_files_write(event_file *out, const event_files *self, segment_writer *writer,
                         const event_span *span, const int64_t *times, error *err);

#endif
