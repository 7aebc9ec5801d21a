/* One sellable thing, keyed by (source, id). An offer borrows all its text, which is valid UTF-8
 * without zero bytes or outer spaces. Empty text means that the offer has no such value. */
#ifndef AISLE_MODEL_OFFER_H
#define AISLE_MODEL_OFFER_H

#include "model/field.h"
#include "model/moment.h"
#include "model/money.h"

typedef enum availability {
    AVAILABILITY_IN_STOCK,
    AVAILABILITY_OUT_OF_STOCK,
    AVAILABILITY_PREORDER,
    AVAILABILITY_BACKORDER,
} availability;

#define STOCK_UNKNOWN INT64_MIN
#define CATEGORY_SEPARATOR " > "

/* Deeper levels of a path are refused, since each level is indexed with all those above it. */
enum { CATEGORY_MAX_DEPTH = 16 };

typedef struct attribute {
    slice name;  /* in the form of field_write_name */
    slice value; /* never empty */
    bool is_private;
} attribute;

typedef struct offer {
    slice source;
    slice id;
    slice group_id;
    slice title;
    slice description;
    slice brand;
    slice_list categories; /* paths of trimmed, non-empty names joined by CATEGORY_SEPARATOR */
    amount price;
    currency currency;
    amount sale_price;
    moment sale_starts;
    moment sale_ends;
    availability availability;
    int64_t stock;
    slice locations; /* packed, as in model/location_stock.h */
    slice sku;
    slice gtin; /* the feed's digits, which gtin_parse accepts */
    slice mpn;
    slice link;
    slice_list images;
    slice_list related;
    slice popularity; /* a plain decimal, valid as a JSON number */
    moment updated_at;
    const attribute *attributes; /* by name in byte order; a repeated name keeps the feed's order */
    size_t attribute_count;
} offer;

/* An offer with no values. */
#define OFFER_EMPTY                                                                                \
    ((offer){.price = AMOUNT_NONE, .sale_price = AMOUNT_NONE, .stock = STOCK_UNKNOWN})

slice availability_name(availability state);

/* From zero, for what can be had soonest. */
size_t availability_readiness(availability state);

/* Appends a typed path, such as `TV>LED `, in the form that offers hold. */
void category_write_path(buffer *out, slice typed);

/* Calls `visit` with each value of the field, as text. `scratch` holds those that need writing. */
typedef void (*offer_value_visitor)(void *context, slice value);
void offer_visit_values(const offer *item, field which, buffer *scratch, offer_value_visitor visit,
                        void *context);

/* Appends all the field's values, with `separator` between them. */
void offer_write_values(buffer *out, const offer *item, field which, slice separator);

/* Calls `visit` with each field, apart from the source and id, whose values differ. */
typedef void (*offer_field_visitor)(void *context, field which);
void offer_visit_differences(const offer *left, const offer *right, offer_field_visitor visit,
                             void *context);

/* Of everything but the source. Offers that read the same hash the same, whatever their feeds'
 * formats. Stored in snapshots and segments. */
uint64_t offer_hash(const offer *item, buffer *scratch);

#endif
