/* What Algolia's protocol calls an attribute: a field, or one level of the categories. */
#ifndef AISLE_ALGOLIA_ATTRIBUTE_H
#define AISLE_ALGOLIA_ATTRIBUTE_H

#include "search/reading.h"

enum { ANY_LEVEL = -1 };

typedef struct algolia_attribute {
    slice name;  /* as the caller wrote it */
    field which; /* as the caller may see it */
    int level;   /* of the categories, from zero, or ANY_LEVEL */
} algolia_attribute;

/* *out borrows the name. */
status algolia_attribute_read(algolia_attribute *out, const reading *within, slice name,
                              error *err);

/* Each of its values is listed, or it has a range of prices. */
bool algolia_attribute_is_countable(const algolia_attribute *self);

#endif
