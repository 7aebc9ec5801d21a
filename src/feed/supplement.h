/* Joins a supplement's rows to offers. In its snapshot, a row's id is the key of its join value and
 * then its position in the feed, so the rows for one key lie together and in order. */
#ifndef AISLE_FEED_SUPPLEMENT_H
#define AISLE_FEED_SUPPLEMENT_H

#include "feed/editor.h"
#include "feed/offer_set.h"

typedef struct joined_value {
    target_field field;
    slice value;
    size_t order;
} joined_value;

/* Starts as {0}. One thread. */
typedef struct joiner {
    snapshot_reader *reader;
    offer_maker maker;
    VECTOR(joined_value) values;
    slice first_locations;      /* wrapped; mostly the only ones, and then never unpacked */
    location_builder locations; /* of all the rows, once there are several */
    size_t bytes;
    buffer key;
} joiner;

void joiner_free(joiner *self);

/* These two append the id under which a row is stored. False if it has no value to join on. */
bool supplement_write_key(buffer *out, editor *edited, const offer *item);
void supplement_write_position(buffer *out, uint64_t position);

/* The two parts of a stored id. */
slice supplement_key(slice id);
uint64_t supplement_position(slice id);

/* Gives the record the values of the rows that share its key. A failure stays with its shaper. */
void supplement_join(joiner *self, editor *edited, const offer_set *supplement);

#endif
