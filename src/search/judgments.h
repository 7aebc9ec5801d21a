/* A table of how well offers answer queries, as people save it. */
#ifndef AISLE_SEARCH_JUDGMENTS_H
#define AISLE_SEARCH_JUDGMENTS_H

#include "base/string_table.h"
#include "search/offer_names.h"

typedef struct judgment {
    uint32_t query; /* this and the next are numbers in the tables below */
    uint32_t offer;
    double rating;
    uint64_t line;
} judgment;

typedef struct judgments {
    string_table queries;
    string_table offers;   /* SOURCE/ID, where the source may be empty */
    VECTOR(judgment) rows; /* by query; one for each query and offer */
    size_t unrated;        /* rows that were left out for having no rating */
    size_t replaced;       /* by a later row for the same query and offer */
} judgments;

/* `source` is for rows that name none, and may be empty. The caller frees *out whatever comes of
 * it. */
status judgments_read(judgments *out, const char *path, const char *encoding, slice source,
                      error *err);
void judgments_free(judgments *self);

offer_name judgments_offer(const judgments *self, size_t number);

#endif
