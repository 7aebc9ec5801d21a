/* What each impact is worth under a catalog's weights. */
#ifndef AISLE_INDEX_IMPACT_WORTH_H
#define AISLE_INDEX_IMPACT_WORTH_H

#include "index/scoring.h"
#include "query/text_query.h"

typedef struct impact_worth {
    float named[IMPACT_COUNT];
    float described[IMPACT_COUNT]; /* in a description of the usual length */
    float role[IMPACT_COUNT];      /* the factor if that word names what is looked for */
} impact_worth;

void impact_worth_fill(impact_worth *out, const ranking_weights *weights);
void impact_worth_raise_things(impact_worth *self, float gain);

/* The best field that has the term. */
const char *impact_field_name(uint8_t impact);

#endif
