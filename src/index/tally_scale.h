/* What a query's tally is measured against: the usual lengths of fields, and the query's own. */
#ifndef AISLE_INDEX_TALLY_SCALE_H
#define AISLE_INDEX_TALLY_SCALE_H

#include "index/generation.h"
#include "index/scoring.h"
#include "query/text_query.h"

tally_scale tally_scale_of(const text_query *query, const generation_totals *totals);

#endif
