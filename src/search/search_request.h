/* A search's parameters, checked and compiled. It lives in the reading's arena. */
#ifndef AISLE_SEARCH_SEARCH_REQUEST_H
#define AISLE_SEARCH_SEARCH_REQUEST_H

#include "search/nearness.h"
#include "search/offer_json.h"
#include "search/query_text.h"

enum { QUERY_MAX_BYTES = KIB, QUERY_MAX_WORDS = 32, MOST_SEARCHES = 50 };
enum { SEARCH_DEFAULT_LIMIT = 20, SEARCH_MOST_LIMIT = 1000, SEARCH_MOST_OFFSET = 10000 };

/* What rules and plugins did, for the answer. */
typedef struct steering_notes {
    slice_list rule_ids;
    bool is_rewritten;
    slice redirect;
    const bool *is_pinned; /* beside the hits, or NULL */
    slice_list warnings;
} steering_notes;

enum { RELAXATION_MAX_STEPS = 5 };

typedef struct relaxation {
    slice text;
    const char *reason;                      /* NULL if nothing was relaxed */
    const char *steps[RELAXATION_MAX_STEPS]; /* where there were several reasons, each of them */
    size_t step_count;
} relaxation;

/* Adds members to the open object of each hit. The offer is as reading_mark_private leaves it. */
typedef struct hit_extension {
    void (*write)(buffer *out, void *context, const offer *item); /* or NULL */
    void *context;
} hit_extension;

typedef struct search_request {
    slice text;
    text_options options;
    relaxation relaxed; /* set by the search */
    slice channel;
    slice cursor;
    engine_query query; /* without its words, position and prices, which depend on the view */
    slice *facet_names; /* as typed, beside the query's fields */
    slice *variant_names;
    field_choice fields;
    field_list highlighted;
    hit_extension extension;
    nearness near;
    slice identity;     /* all that decides which hits there are, and in which order */
    uint64_t hash;      /* of that */
    bool shares_facets; /* with other requests of that identity */
    bool is_steered;    /* by rules and plugins */
    steering_notes notes;
} search_request;

/* `known` lists the parameters that the route takes. It chooses the reading's location. */
status search_request_read(search_request *out, reading *within, json_object *parameters,
                           const search_parameter *known, error *err);

/* Adds to the answer's warnings. The sentence lasts as long as the request. */
void search_request_warn(search_request *request, const reading *within, const char *sentence);

/* Whether the text is within the limits of `q`. */
bool search_text_fits(reading *within, slice text);

#endif
