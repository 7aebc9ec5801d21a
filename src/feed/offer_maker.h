/* Makes an offer from a record. Staging and every later read go through here, so they agree. */
#ifndef AISLE_FEED_OFFER_MAKER_H
#define AISLE_FEED_OFFER_MAKER_H

#include "feed/fault.h"
#include "feed/mapping.h"
#include "model/location_stock.h"
#include "model/record.h"

typedef enum verdict {
    VERDICT_OFFER,
    VERDICT_UNPUBLISHED,
    VERDICT_REJECTED,
    VERDICT_DROPPED, /* only by a rule */
} verdict;

typedef struct remark {
    fault kind;
    role about;
    slice value;
    slice field; /* a declared one, in place of a role */
} remark;

/* Empty for a remark on the whole row. */
slice remark_subject(remark said);

/* For each notation, the roles whose values point to it. */
typedef struct role_clues {
    role_set shown[NOTATION_COUNT];
    role_set likely[NOTATION_COUNT];
    role_set ambiguous;
} role_clues;

typedef VECTOR(slice) slice_vector;

/* Starts as {0}. One thread. It keeps its memory from one record to the next. */
typedef struct offer_maker {
    /* What was seen in the last record, for staging to report. */
    VECTOR(remark) remarks; /* of a rejected record, the last says why */
    role_clues clues;
    slice ambiguous[ROLE_COUNT];        /* for the roles in clues.ambiguous */
    slice ambiguous_fields[ROLE_COUNT]; /* likewise, for those of declared fields */
    bool took_default_currency;
    bool is_unpublished;
    const record_field *store; /* NULL unless it is a supplement's row for one store */

    /* For the files that make the offer. */
    const mapping *columns;
    role_set present;
    const record_field *chosen[ROLE_COUNT]; /* for the roles that are present */
    availability status_says; /* in stock, unless a `status` is "sold out" or the like */
    slice_vector categories;
    slice deep_category; /* one with too many levels, if any */
    slice_vector images;
    slice_vector related;
    location_builder locations;
    slice packed_locations;
    VECTOR(attribute) attributes;
    arena text;
    buffer scratch;
    buffer second_scratch;
} offer_maker;

/* *out has no source, and borrows from the record, the mapping and, until its next call, the maker.
 * Every name in the record must be in the mapping. Without an offer, *out has all that could be
 * read. */
verdict offer_make(offer *out, offer_maker *maker, const mapping *columns, const record *fields);

/* Gives an offer that was made under another schema the recipe's types, and leaves out the values
 * that do not fit. The offer may be the maker's last. */
void offer_conform(offer *item, offer_maker *maker, const recipe *rules);

void offer_maker_free(offer_maker *maker);

#endif
