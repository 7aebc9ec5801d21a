/* The offers of one snapshot: its records, read through the recipe that it was written with. */
#ifndef AISLE_FEED_OFFER_SET_H
#define AISLE_FEED_OFFER_SET_H

#include "model/field_schema.h"
#include "model/offer.h"
#include "store/snapshot.h"

/* Never changes, and is counted: any thread may hold and read it. */
typedef struct offer_set offer_set;

/* The caller releases *out, which is NULL after a failure. */
status offer_set_open(offer_set **out, const char *snapshot_path, error *err);
offer_set *offer_set_retain(offer_set *set);
void offer_set_release(offer_set *set);

const snapshot *offer_set_snapshot(const offer_set *set);

/* For feed/ alone. */
const struct mapping *offer_set_mapping(const offer_set *set);

/* Whether it was staged with the role `supplement`. Its entries are then rows, and no offers. */
const field_schema *offer_set_schema(const offer_set *set);
bool offer_set_is_supplement(const offer_set *set);

/* Whether its own feed sends stock by location, and whether a supplement was joined that does. */
bool offer_set_gives_locations(const offer_set *set);
bool offer_set_has_locations_from(const offer_set *set, slice supplement);

/* Reads from any set. One thread per reader. */
typedef struct offer_reader offer_reader;

offer_reader *offer_reader_new(void);
void offer_reader_free(offer_reader *reader);

/* What *out points to is borrowed until the next call. */
status offer_read(offer *out, offer_reader *reader, const offer_set *set, uint32_t entry,
                  error *err);

/* The same from what offer_pack wrote, which *out also borrows from. It has no source and no id. */
status offer_read_packed(offer *out, offer_reader *reader, slice bytes, error *err);

struct recipe;

/* As offer_conform, for the offer that was read last. */
void offer_reader_conform(offer *item, offer_reader *reader, const struct recipe *rules);

snapshot_reader *offer_reader_records(offer_reader *reader);
struct location_builder *offer_reader_locations(offer_reader *reader);

#endif
