/* The terms by which the index finds an offer's text, each with the place that it stands for. */
#ifndef AISLE_SEARCH_TEXT_TERMS_H
#define AISLE_SEARCH_TEXT_TERMS_H

#include "model/offer.h"
#include "text/analyzer.h"

/* How a field's text is indexed. */
typedef enum text_kind {
    TEXT_UNSEARCHED,
    TEXT_NAME,
    TEXT_PROSE,
    TEXT_CODE,
    TEXT_GTIN, /* its only term is its key as a value */
} text_kind;

text_kind text_kind_of(field_id id);

typedef struct placed_term {
    slice term; /* borrowed for the call */
    slice typed;
    bool is_part; /* the term is only somewhere in that */
} placed_term;

/* `visit` must not use the analyzer. */
typedef void (*term_visitor)(void *context, const placed_term *found);
void text_visit_terms(analyzer *reader, slice text, field_id id, term_visitor visit, void *context);

/* Of all that is searched of the offer. */
void offer_visit_terms(analyzer *reader, const offer *item, term_visitor visit, void *context);

#endif
