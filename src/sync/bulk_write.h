/* Applies JSON Lines of writes in order, some thousands to a commit, so that other writers get
 * their turns. A bad line is reported, and stops nothing. */
#ifndef AISLE_SYNC_BULK_WRITE_H
#define AISLE_SYNC_BULK_WRITE_H

#include "base/line_errors.h"
#include "sync/write_session.h"

/* Starts with only `session` and `sources` set. */
typedef struct bulk_write {
    write_session *session;
    slice_list sources; /* the only ones that may be written; with none, all */
    int64_t lines;
    int64_t applied;
    int64_t stale;
    line_errors errors;
    VECTOR(int64_t) gathered; /* their lines */
    size_t gathered_bytes;
} bulk_write;

/* Takes whole lines. After a failure, those of earlier commits stay applied. */
status bulk_write_lines(bulk_write *self, slice text, error *err);

/* Commits those that are still gathered. */
status bulk_write_flush(bulk_write *self, error *err);

/* {"applied", "stale", "errors": [{"line", "message"}]}, and "more_errors" if too many failed to
 * list. The caller puts it. */
json_object *bulk_write_report(bulk_write *self);

/* Also ends the session. */
void bulk_write_free(bulk_write *self);

#endif
