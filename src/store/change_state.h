/* All that live changes have made of one key, apart from the offer that was put.
 *
 * A position in the log is a time in microseconds, made to rise. That is also how a snapshot's
 * reading is dated, so a change counts if it is later than its source's snapshot. */
#ifndef AISLE_STORE_CHANGE_STATE_H
#define AISLE_STORE_CHANGE_STATE_H

#include "model/quick_fields.h"

#define VERSION_NONE INT64_MIN

/* The patches of single stores. Unlike the rest of a state, the list is not all that there have
 * been: it has those of one commit, or of one change file. */
typedef struct location_patches {
    int64_t patched_at; /* the latest ever, or zero; the other members are then empty too */
    int64_t emptied_at; /* patches before this are void */
    slice list;         /* as in model/location_stock.h */
    slice dates; /* a varint for each entry: its position less `patched_at`. Empty: all zero */
} location_patches;

typedef struct change_state {
    int64_t version;
    int64_t replaced_at; /* by the latest put or delete, or zero */
    bool is_deleted;
    bool has_body; /* the offer that was put is stored with this state, and not with an earlier one
                    */
    int64_t patched_at[QUICK_COUNT]; /* or zero; a put or a delete clears them */
    quick_values patched;
    location_patches locations;
    slice edited; /* if that put was a merge patch of a feed's offer: its fields, as in offer_edit.h
                   */
} change_state;

#define CHANGE_STATE_NONE ((change_state){.version = VERSION_NONE})

/* Keys order by source and then id. */
void change_key_write(buffer *out, slice source, slice id);
void change_key_read(slice *source, slice *id, slice key);

void change_state_pack(buffer *out, const change_state *state);

/* *out borrows from the bytes. */
bool change_state_unpack(change_state *out, slice bytes);

/* The position of its latest change, or zero. */
int64_t change_state_latest(const change_state *state);

/* Of the fields that were patched after `floor`. */
quick_patch change_state_patch(const change_state *state, int64_t floor);

#endif
