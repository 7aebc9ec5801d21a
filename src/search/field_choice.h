/* Which of an offer's fields a request is to get, and in which shape. */
#ifndef AISLE_SEARCH_FIELD_CHOICE_H
#define AISLE_SEARCH_FIELD_CHOICE_H

#include "model/field_schema.h"
#include "search/response_shape.h"

enum { MOST_CHOSEN_FIELDS = 200 };

/* {0} is all, as they are; the source and id are always written. */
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

#endif
