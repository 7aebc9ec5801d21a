/* A JSON merge patch of an offer. Its quick fields are read at once, and are all that most have. */
#ifndef AISLE_SYNC_OFFER_PATCH_H
#define AISLE_SYNC_OFFER_PATCH_H

#include "feed/record_reader.h"
#include "model/quick_fields.h"

/* Starts as {0}. */
typedef struct offer_patch {
    quick_patch quick;
    currency unit;     /* unless CURRENCY_NONE, the offer's new one */
    json_object *rest; /* the other members, or NULL. The owner puts it */
} offer_patch;

/* Sets one quick field from a JSON scalar's text, or clears it if `text` is NULL. */
status offer_patch_set(offer_patch *patch, quick_field which, const slice *text, error *err);

status offer_patch_read(offer_patch *out, json_object *members, error *err);

/* The same for a record, which has no quick fields. */
status offer_patch_read_record(offer_patch *out, json_object *members, error *err);

/* *out borrows from `current` and the reader. A price that has no currency gets `assumed`. */
status offer_patch_apply(offer *out, const offer *current, const offer_patch *patch,
                         currency assumed, record_reader *reader, error *err);

#endif
