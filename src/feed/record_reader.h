/* Makes an offer of one record that comes alone, as from a database, a topic or the API, with a
 * feed's mapping, rules and offer maker. One thread. */
#ifndef AISLE_FEED_RECORD_READER_H
#define AISLE_FEED_RECORD_READER_H

#include "base/json.h"
#include "model/field_schema.h"
#include "model/offer.h"

typedef struct record_reader record_reader;

typedef struct record_options {
    slice source;          /* for the rules' conditions */
    json_object *settings; /* as in stage.h, or NULL. Only the reader's thread may use it */
} record_options;

/* Borrows the options' members. The caller frees *out, which is NULL after a failure. */
status record_reader_open(record_reader **out, const record_options *options, error *err);
void record_reader_free(record_reader *self);

/* What a catalog says of all its records. */
typedef struct record_terms {
    currency currency; /* for prices that name none, unless the settings name one */
    field_schema schema;
} record_terms;

/* Needed before the first record. It copies them, and fails if the settings do not go with them. */
status record_reader_set_terms(record_reader *self, const record_terms *terms, error *err);

/* That of the latest terms. */
const field_schema *record_reader_schema(const record_reader *self);

/* *out is borrowed until the next call. If the record is unpublished or dropped, *is_kept is false.
 * STATUS_INVALID: it is rejected. Either way the id is set if it could be read. JSON that has only
 * an Offer's own names, and all those that `export` always writes, is taken as it stands. */
status record_read_json(offer *out, bool *is_kept, record_reader *self, json_object *object,
                        error *err);

/* STATUS_INVALID if the last record had a value that could not be read, which a feed would lose
 * with a warning. */
status record_reader_check_values(const record_reader *self, error *err);

#endif
