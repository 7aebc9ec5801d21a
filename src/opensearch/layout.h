/* Which field of an index holds what. It is stored in the index's `_meta`, and never changes.
 *
 * A document is a product, with its offers nested. The mappings have a fixed number of fields: the
 * declared and the commonest attributes each get a slot, and all others share one field with the
 * stores' stock, in which each value has its name in front. */
#ifndef AISLE_OPENSEARCH_LAYOUT_H
#define AISLE_OPENSEARCH_LAYOUT_H

#include "base/json.h"
#include "base/string_table.h"
#include "index/generation.h"
#include "pricing/rule_book.h"
#include "store/manifest.h"

enum { LAYOUT_MOST_SLOTS = 128, LAYOUT_MOST_CHANNELS = 100, DOCUMENT_MOST_OFFERS = 100000 };

/* A product's fields. All have doc values, and the first two can be searched. */
#define DOCUMENT_PRODUCT "product"         /* keyword: the same as `_id` */
#define DOCUMENT_SHARE "share"             /* integer */
#define DOCUMENT_OFFER_COUNT "offer_count" /* integer: zero in a tombstone */
#define DOCUMENT_DIGEST_HIGH "digest_high" /* long: 32 bits each, so that sums are exact */
#define DOCUMENT_DIGEST_LOW "digest_low"

/* There is no `_source`. This stored field has each offer, as opensearch/packed_offer.h says. */
#define DOCUMENT_PACKED "packed"
#define DOCUMENT_OFFERS "offers" /* nested */

/* It is counted, and any thread may read it. */
typedef struct index_layout {
    const char *language;
    const char *private_fields; /* never NULL */
    field_schema schema;
    slice_list channels; /* those with prices in the index, in byte order, with terminators */
    string_table slots;  /* attributes' names */
    string_table places; /* those that are declared as places */
    uint64_t identity;   /* a hash of all the above */
    arena strings;
    atomic_size_t holders;
} index_layout;

/* For a new index. Of too many channels it takes `default`, then the public ones, then those that
 * extend no other. The caller releases the result. */
index_layout *layout_choose(const manifest *release, const rule_book *prices,
                            const generation *offers);

/* From `_meta`. The caller releases *out, which is NULL after a failure.
 * STATUS_TOO_OLD, STATUS_TOO_NEW: it is of another format. STATUS_CORRUPT: it is not Aisle's. */
status layout_read(index_layout **out, json_object *meta, error *err);

index_layout *layout_retain(index_layout *self);
void layout_release(index_layout *self); /* accepts NULL */

/* Whether its index can be brought up to date in place: the language, private fields, declared
 * fields and channels are what layout_choose would take. Slots never stand in the way. */
bool layout_fits(const index_layout *self, const manifest *release, const rule_book *prices);

/* The same without the channels: whether a search of the release means the same in its index. */
bool layout_reads_as(const index_layout *self, const manifest *release);

/* What layout_read takes. The caller puts it. */
json_object *layout_meta(const index_layout *self);

/* {"settings": {...}, "mappings": {"_meta": {...}, ...}} for `PUT /INDEX`. The settings are flat,
 * such as "index.mapping.nested_objects.limit". The caller adds its own to both, and puts it. */
json_object *layout_index_body(const index_layout *self, const char *owner);

bool layout_find_channel(size_t *out, const index_layout *self, slice name);

/* The name of an empty nested field that only an index with this layout and owner has. A search
 * that names it fails on any other, and so never reads one attribute's slot for another's, or the
 * offers of a data folder that has taken the alias over. */
void layout_write_guard(buffer *out, const index_layout *self, const char *owner);

#endif
