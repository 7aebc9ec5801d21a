/* One write of the API, as it was asked for. */
#ifndef AISLE_SYNC_OFFER_WRITE_H
#define AISLE_SYNC_OFFER_WRITE_H

#include "sync/change_writer.h"
#include "sync/offer_patch.h"

typedef struct offer_write {
    change_kind kind; /* never CHANGE_EDIT */
    slice source;
    slice id;
    int64_t version;
    json_object *body; /* borrowed, and may be changed. NULL for a patch that is read already */
    quick_patch quick; /* which is then this */
} offer_write;

/* Reads a line of a bulk request. *out borrows from the line and from *parsed, which the caller
 * puts whatever comes of it. */
status offer_write_parse(offer_write *out, json_object **parsed, slice line, bool may_be_quick,
                         error *err);

bool version_parse(int64_t *out, slice text);

#define VERSION_ADVICE "version has to be a whole number of 64 bits, such as a row's update count"

/* STATUS_FORBIDDEN if a key lists sources, and not the write's. */
status offer_write_check_source(const offer_write *asked, slice_list allowed, error *err);

status offer_write_check_id(slice id, error *err);

/* Refuses what only looks like a field, and a source or an id that is not that of `made`. */
status offer_write_check_body(json_object *body, const change *made, bool is_record, error *err);

#endif
