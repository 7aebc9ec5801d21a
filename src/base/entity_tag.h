/* ETags of stored JSON, and the conditions under which it may be edited. */
#ifndef AISLE_BASE_ENTITY_TAG_H
#define AISLE_BASE_ENTITY_TAG_H

#include "base/json.h"

/* In quotes. It follows from the contents alone, so an edit of one thing leaves the tags of the
 * others as they are. */
typedef struct entity_tag {
    char text[24];
} entity_tag;

entity_tag entity_tag_of(json_object *value);

typedef struct edit_conditions {
    slice if_match; /* the tags of what the editor saw, or `*`; needed to change what exists */
    bool must_be_new;
} edit_conditions;

typedef enum precondition {
    PRECONDITION_MET,
    PRECONDITION_MISSING,
    PRECONDITION_FAILED
} precondition;

/* `current` is what a GET would give, or NULL. With STATUS_CONFLICT, it sets *verdict. */
status edit_conditions_check(precondition *verdict, const edit_conditions *conditions,
                             json_object *current, bool exists, error *err);

#endif
