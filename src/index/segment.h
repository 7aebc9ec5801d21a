/* A segment, mapped or made in memory. It is counted, and never changes once it is shared. */
#ifndef AISLE_INDEX_SEGMENT_H
#define AISLE_INDEX_SEGMENT_H

#include "base/prefetch.h"
#include "index/scoring.h"
#include "index/segment_format.h"
#include "model/quick_fields.h"
#include "query/columns.h"
#include "store/dictionary.h"

#include <stdatomic.h>

enum { SEGMENT_MAX_OFFERS = COLUMNS_MAX_OFFERS, SEGMENT_MAX_WORDS = 1024 };

/* Building stops short of a full segment, so that it can run on to the end of a product. */
enum { SEGMENT_USUAL_OFFERS = SEGMENT_MAX_OFFERS - 1024 };

/* One field of a segment. Its values are numbered from zero, in the order of their entries. */
typedef struct column {
    uint64_t serial; /* among the columns of one field, no other has had it */
    const dictionary *strings;
    const postings *lists;
    uint32_t first_value; /* in those two */
    uint32_t value_count;
    const uint16_t *dense; /* for each offer its value plus one, or zero; NULL in a sparse column */
    const uint16_t *sparse_offers;
    const uint32_t *sparse_values;
    size_t sparse_count;
} column;

typedef struct segment {
    offer_columns columns; /* first, so that a pointer to it is a pointer to the segment */
    container file;
    segment_summary summary;
    size_t count;
    size_t words;
    dictionary terms;
    postings run_postings;
    postings offer_postings;
    const common_term *common_terms;
    size_t common_term_slots;
    dictionary spellings; /* the entries of a lexicon */
    const uint32_t *named;
    dictionary values;
    postings value_postings;
    dictionary field_names;
    const stored_field *fields;
    column builtins[FIELD_ATTRIBUTE]; /* without patches, and the title's without its entries */
    const id_slot *id_slots;
    size_t run_count;
    const uint16_t *run_starts;
    const uint64_t *run_ends;
    const uint16_t *first_runs; /* of each word of offers */
    const product_key *run_keys;
    const uint16_t *runs_by_key;
    const uint16_t *run_of;
    const uint16_t *ranks;
    const uint16_t *by_rank;
    const text_lengths *lengths;
    const uint8_t *shortest_titles; /* of each octet of offers, in whole words */
    const float *popularity;        /* shares, without patches; NULL if no offer has one */
    const uint64_t *hashes;
    const int64_t
        *stored_prices[QUICK_SALE_ENDS + 1]; /* by quick_field; NULL if no offer has one */

    struct segment *origin; /* owns all the above, if this is a patched copy */
    const int64_t *patched[QUICK_COUNT][PRICE_BLOCK_COUNT]; /* shared blocks, or NULL */
    unsigned patched_fields;
    struct popularity_patch *popularity_patch; /* or NULL */

    atomic_size_t holders; /* only this and what follows it ever change */
    _Atomic(struct quick_column *) quick_columns[QUICK_COUNT];
    _Atomic(const struct availability_column *) availability;
    _Atomic(uint16_t *) availability_by_offer;
    _Atomic(struct decoded_column *) decoded; /* a list, in the segment without patches */
    _Atomic(struct unpacked_titles *) titles; /* likewise there */
} segment;

/* Checks every section and how they fit together, since searches trust what they read. The caller
 * releases *out, which is NULL after a failure. */
status segment_open(segment **out, const char *path, error *err);

/* The same without that check, for a file that this process has just written. */
status segment_open_written(segment **out, const char *path, error *err);
/* The same, with the bytes of a finished writer that had no path. */
status segment_take(segment **out, container_writer *writer, error *err);
segment *segment_retain(segment *self);
void segment_release(segment *self);

/* A number that nothing in the process has had. */
uint64_t segment_new_serial(void);

/* Sets the functions of `columns`. */
void segment_offer_columns(offer_columns *columns);

/* The offers that a node of FILTER_VALUES takes: a set of the segment's own, or `room`. It may be
 * NULL if there are none. */
const uint64_t *segment_select(uint64_t *room, const segment *self, const filter *node);

/* A field that no offer here has gives an empty sparse column. */
column segment_column(const segment *self, field which);

/* As it is in the file, by its number among `field_names`. */
column segment_stored_column(const segment *self, uint32_t number);

static inline slice column_entry(const column *values, uint32_t value)
{
    return dictionary_get(values->strings, values->first_value + value);
}

static inline holders column_holders(const column *values, uint32_t value)
{
    return postings_get(values->lists, values->first_value + value);
}

/* Sets the bit of each offer that has one of the values in [first, end). */
static inline void column_add_holders(uint64_t *bits, const column *values, uint32_t first,
                                      uint32_t end)
{
    postings_add_range(bits, values->lists, values->first_value + first, values->first_value + end);
}

/* The first of the column's values whose key is not below `key`, or their count. */
uint32_t column_find_value(const column *values, slice key);

/* Where in a sparse column the values of this offer, or of a later one, start. Only places from
 * `start` on are looked at, and near ones are found fastest. */
size_t column_seek(const column *values, size_t start, size_t offer_number);

/* The offer's value plus one, or zero, in a field that has one at most. */
static inline uint32_t column_value_of(const column *values, size_t offer_number)
{
    if (values->dense != NULL)
        return values->dense[offer_number];

    size_t at = column_seek(values, 0, offer_number);
    bool has_one = at < values->sparse_count && values->sparse_offers[at] == offer_number;

    return has_one ? values->sparse_values[at] + 1 : 0;
}

slice segment_source(const segment *self, size_t offer_number);
slice segment_id(const segment *self, size_t offer_number);

static inline segment *segment_unpatched(segment *self)
{
    return self->origin != NULL ? self->origin : self;
}

static inline void segment_prefetch_id(const segment *self, uint64_t hash)
{
    prefetch(
        &self->id_slots[id_home_slot(hash, id_slot_count(self->builtins[FIELD_ID].value_count))]);
}

/* Its number among the values of the field `id`. */
bool segment_find_id(uint32_t *out, const segment *self, slice id);

/* False if it has no such offer. `hash` is the id's slice_hash. */
bool segment_find_offer(size_t *out, const segment *self, slice source, slice id, uint64_t hash);

/* How many of the segment's offers come before (source, id). */
size_t segment_rank_of(const segment *self, slice source, slice id);

/* The first place in `runs_by_key` whose product is not below `key`. */
size_t segment_find_product(const segment *self, product_key key);

#endif
