/* A column in memory, with its dictionary and postings, that stands in for a segment's own. */
#ifndef AISLE_INDEX_MADE_COLUMN_H
#define AISLE_INDEX_MADE_COLUMN_H

#include "index/field_values.h"
#include "index/segment.h"

typedef struct made_column made_column;

/* It keeps nothing of `values`. */
made_column *made_column_new(const field_values *values, size_t offer_count);

/* Takes NULL. */
void made_column_free(made_column *self);

column made_column_values(const made_column *self);

#endif
