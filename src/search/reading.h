/* One request's hold on a catalog. What a caller may see of fields, offers and channels is decided
 * here and nowhere else. */
#ifndef AISLE_SEARCH_READING_H
#define AISLE_SEARCH_READING_H

#include "pricing/pricing.h"
#include "search/desks.h"
#include "search/read_scope.h"
#include "search/served_catalog.h"
#include "search/service.h"

typedef struct reading {
    search_service *service;
    served_catalog *catalog;
    view *view;
    desk *desk;
    bool sees_private;
    bool is_anonymous;
    bool is_operator;
    bool is_degraded;     /* no typos, plugins or fine scoring; a cursor keeps its first page's */
    bool is_inexact;      /* the facets of one of its searches were */
    bool outruns_cluster; /* a price has started or ended, which the cluster does not have yet */
    int64_t deadline;
    const read_scope *scope; /* may be NULL */
    int64_t clock_time;      /* the request's own */
    int64_t now;             /* that prices are of, which a cursor keeps from its first page */
    const channel *sold_on;  /* this and the next are NULL until a channel is chosen */
    price_list *prices;
    const struct response_shape *shape; /* or NULL */
    read_trace *trace;                  /* may be NULL */
    buffer *shown_requests;             /* likewise */
    uint64_t scope_hash;
    uint64_t shape_hash;
    slice location;       /* the chosen store, or empty; see search/reading_location.h */
    bool omits_locations; /* from the offers that it shows */
    size_t related_count; /* that it has looked for */
} reading;

/* Borrowed from the service. STATUS_NOT_FOUND: it has no release. */
status search_service_catalog(served_catalog **out, search_service *service, slice name,
                              error *err);

/* On a replica: makes this the catalog's live view, and retains it. */
status search_service_mirror(search_service *service, slice name, view *latest, error *err);

/* On the live release. The caller ends the reading whatever comes of it. */
status reading_begin(reading *out, search_service *service, const read_request *request,
                     error *err);

/* Another on the same release and at the same moment. */
void reading_fork(reading *out, const reading *original);
void reading_end(reading *self);

bool reading_reaches(const reading *self, const channel *sold_on);

/* The channel of a key that does not open `default`, for requests that name none. Else empty. */
slice reading_own_channel(const reading *self);

/* An empty name is that, or the default channel. STATUS_DENIED, STATUS_FORBIDDEN: the caller needs
 * a key for it, or another key. Neither says whether there is such a channel. */
status reading_find_channel(const channel **out, const reading *self, slice name, error *err);
status reading_choose_channel(reading *self, slice name, error *err);
void reading_open_prices(reading *self, const channel *sold_on);

static inline const field_schema *reading_schema(const reading *self)
{
    return &self->view->release.schema;
}

/* Part of reading_begin. STATUS_DENIED: records need a key. STATUS_FORBIDDEN: the key's filter
 * makes no sense in this catalog. */
status reading_fit_scope(reading *self, error *err);

/* Whether the caller's key opens only some of the offers. */
static inline bool reading_is_narrowed(const reading *self)
{
    return self->scope != NULL && self->scope->offers.count > 0;
}

/* What the engine says of the whole catalog, these say of the caller's part of it. */
uint64_t reading_count_offers(const reading *self);
uint64_t reading_count_term(const reading *self, slice term);
bool reading_has_field(const reading *self, field which);

/* As view_read_offer, for an offer that the caller names and that no search has found for it. */
status reading_read_offer(offer *out, reading *self, slice source, slice id, error *err);

analyzer *reading_analyzer(reading *self);
lexicon_list reading_lexicons(const reading *self);

/* Asks the view's engine, within the caller's scope, with the chosen channel's prices and the
 * catalog's weights. *out is in the reading's arena. */
status reading_search(engine_result *out, reading *self, const engine_query *query, error *err);

/* The field itself or, if the caller may not see it, one that no offer has. */
field reading_field(const reading *self, field which);

/* A filter that the caller typed, in which fields are as reading_field gives them. A failure blames
 * the parameter. */
status reading_parse_filter(filter *out, const reading *self, slice text, const char *parameter,
                            error *err);
void reading_hide_private_fields(const reading *self, filter *node);

/* The attributes that some offer has and that the caller may see, in byte order. */
slice_list reading_attribute_names(const reading *self);

/* For highlights and plugins, which get no private field whoever the caller is. It empties the
 * built-in ones, and marks the attributes. */
void reading_mark_private(offer *item, const reading *self);

/* `prices` are the chosen channel's, or NULL to show the offer as imported. What *out borrows from
 * the reading lasts until the next call. */
void reading_show(shown_offer *out, reading *self, const offer *item, const offer_prices *prices);

#endif
