/* An offer's stock by location, packed. A chain has hundreds of stores, and most reads of an offer
 * want one of them or none, so the list is copied, compared and stored as its bytes.
 *
 * Entries are in byte order of their names, each name once:
 *
 *   bytes shared with the name before:u8  length of the rest:u8  the rest  stock:varint
 *
 * In a patch, a stock of STOCK_UNKNOWN takes the location away. */
#ifndef AISLE_MODEL_LOCATION_STOCK_H
#define AISLE_MODEL_LOCATION_STOCK_H

#include "base/packing.h"
#include "model/offer.h"

enum { LOCATION_MAX_BYTES = UINT8_MAX };

typedef struct location_cursor {
    unpacker from;
    slice name; /* until the next step */
    int64_t stock;
    char room[LOCATION_MAX_BYTES];
} location_cursor;

void location_cursor_start(location_cursor *out, slice list);

/* False at the end, and where the list is damaged. */
bool location_next(location_cursor *self);

#define FOR_EACH_LOCATION(cursor, list)                                                            \
    for (location_cursor_start(cursor, list); location_next(cursor);)

typedef struct location_writer {
    buffer *out;
    size_t length; /* of the last name; zero at the start */
    char last[LOCATION_MAX_BYTES];
} location_writer;

/* Names rise, and have from one to LOCATION_MAX_BYTES bytes. */
void location_write(location_writer *self, slice name, int64_t stock);

bool locations_find(int64_t *out, slice list, slice name);

typedef struct added_location {
    size_t name_end;
    int64_t stock;
    int64_t date;
} added_location;

/* Makes a list of entries that come in any order. Starts as {0}. */
typedef struct location_builder {
    buffer names;
    VECTOR(added_location) added;
    buffer list;
    buffer dates; /* a varint for each entry of the list */
    buffer applied;
} location_builder;

static inline void location_builder_clear(location_builder *self)
{
    buffer_clear(&self->names);
    self->added.count = 0;
}

/* Of those with one name the highest date wins, and then the last. */
void location_builder_add(location_builder *self, slice name, int64_t stock, int64_t date);
void location_builder_add_list(location_builder *self, slice list);

/* These two are borrowed until either is called again. */
slice location_builder_finish(location_builder *self);
slice location_builder_apply(location_builder *self, slice list);

void location_builder_free(location_builder *self);

/* Whether a store has its own value of the field. */
static inline bool location_decides(field_id id)
{
    return id == FIELD_STOCK || id == FIELD_AVAILABILITY;
}

/* What is not yet released cannot be had in any store, and what is backordered still can be in one
 * that has none. */
static inline availability location_availability(availability of_offer, int64_t stock)
{
    if (stock > 0 && of_offer != AVAILABILITY_PREORDER)
        return AVAILABILITY_IN_STOCK;
    return of_offer == AVAILABILITY_IN_STOCK ? AVAILABILITY_OUT_OF_STOCK : of_offer;
}

#endif
