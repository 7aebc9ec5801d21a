/* Writes offers as JSON. A field without a value is left out, except the price and currency, which
 * are then `null`, and the categories and attributes, which are then empty. */
#ifndef AISLE_SEARCH_OFFER_JSON_H
#define AISLE_SEARCH_OFFER_JSON_H

#include "search/response_shape.h"
#include "search/service.h"

enum { MOST_CHOSEN_FIELDS = 200 };

/* Which fields to write, and how. {0} is all, as they are; the source and id are always written. */
typedef struct field_choice {
    uint32_t omitted;                /* a bit for each field_id */
    slice_list attributes;           /* the only ones, unless there are none */
    bool is_view;                    /* the catalog lists the fields, not the caller */
    size_t max_images;               /* zero for all */
    slice image_url;                 /* a template, or empty */
    const response_version *version; /* or NULL */
    bool expands_related;            /* which search/related.h then writes */
} field_choice;

/* From the parameters `view` and `fields`. `shape` may be NULL. */
status field_choice_read(field_choice *out, json_object *parameters, const response_shape *shape,
                         const field_schema *schema, arena *pool, error *err);

/* Opens an offer's object and writes its fields. The caller may add members, and then closes it
 * with what this returned. */
size_t offer_write_open(buffer *out, const shown_offer *shown, const field_choice *fields);
void offer_write_close(buffer *out, size_t start, const field_choice *fields);

/* Whether a record's field is written after `attributes.`, since its bare name means another. */
bool record_name_is_taken(slice name);
void record_write_key(buffer *out, slice name);

/* Whether it names a member that a hit or a lookup adds to the offer's own. */
bool offer_member_is_added(slice name);

#endif
