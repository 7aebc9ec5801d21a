/* A catalog's offers at one moment: a release's snapshots, with the live changes laid over them.
 * Those are in change files up to the release's `folded_at`, and in the log's tail from there. */
#ifndef AISLE_FEED_STORED_OFFERS_H
#define AISLE_FEED_STORED_OFFERS_H

#include "feed/offer_set.h"
#include "store/change_log.h"
#include "store/manifest.h"
#include "store/workspace.h"

/* It is counted, and only its tail grows. */
typedef struct stored_offers {
    atomic_size_t holders;
    manifest release;
    offer_set **sets;   /* beside the manifest's sources */
    snapshot **changes; /* beside its change files */
    change_tail *tail;
    struct recipe
        *typing; /* for what was written or staged under another schema than the release's */
} stored_offers;

/* Opens the files that the manifest names, in the workspace or the catalog.
 * `staged` and `earlier`, whose snapshots are shared, may be NULL. The tail starts empty. The
 * caller releases *out, which is NULL after a failure. */
status stored_offers_open(stored_offers **out, const manifest *release, const catalog *target,
                          const workspace *staged, const stored_offers *earlier, error *err);
stored_offers *stored_offers_retain(stored_offers *self);
void stored_offers_release(stored_offers *self);

/* Snapshots and change files are numbered together, in that order. */
size_t stored_layer_count(const stored_offers *self);
const snapshot *stored_layer(const stored_offers *self, size_t layer);

/* Where an offer is, and what has happened to it. */
typedef struct stored_place {
    slice source;
    slice id;
    bool exists;
    bool was_put; /* its source's snapshot does not have it so */
    size_t layer;
    uint32_t entry;
    slice body; /* instead of those two, for one in the tail */
    change_state state;
    quick_patch patch;
} stored_place;

/* With the tail up to `position`. *out borrows the source and the id. */
void stored_offers_find(stored_place *out, const stored_offers *self, int64_t position,
                        slice source, slice id);

/* Many lookups take less time together, since their waits for memory overlap. */
enum { STORED_AT_ONCE = 32 };

/* For finds that are soon to follow. Each place has only its source and id set. */
void stored_offers_prefetch(const stored_offers *self, const stored_place *places, size_t count);

/* Finds such places, for reads that are soon to follow. */
void stored_offers_find_all(stored_place *places, size_t count, const stored_offers *self,
                            int64_t position);

/* The same as a find, as if the key had this state and, unless it is empty, this offer in the tail.
 */
void stored_offers_place(stored_place *out, const stored_offers *self, slice source, slice id,
                         const change_state *state, slice body);

/* For one of those, best one read ahead: its bytes then come while another is unpacked. */
void stored_offers_prefetch_read(const stored_offers *self, const stored_place *place);

/* With its patch. What *out points to is borrowed from the reader and the place. */
status stored_offers_read(offer *out, offer_reader *reader, const stored_offers *self,
                          const stored_place *place, error *err);

/* As the layer has it. */
status stored_layer_read(offer *out, offer_reader *reader, const stored_offers *self, size_t layer,
                         uint32_t entry, error *err);

#endif
