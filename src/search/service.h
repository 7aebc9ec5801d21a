/* Every read of a data folder's catalogs. The command line and HTTP both come through here, so that
 * they give the same answers and one place decides what a caller may see. */
#ifndef AISLE_SEARCH_SERVICE_H
#define AISLE_SEARCH_SERVICE_H

#include "base/json.h"
#include "model/field_schema.h"
#include "model/offer.h"
#include "search/answer_cache.h"
#include "search/read_trace.h"

/* Any number of threads may share a service. */
typedef struct search_service search_service;

typedef struct read_request {
    slice catalog;
    /* An object, or NULL. Any value may also be given as text, lists with commas, as a query string
     * or a command line has them. An unknown name is an error. */
    json_object *parameters;
    bool sees_private;
    bool is_anonymous;              /* it came without a key, and reaches only public channels */
    bool is_operator;               /* it may turn rules off, and read plugins' errors */
    const struct read_scope *scope; /* of its key; NULL without one, and for the operator */
    uint64_t scope_hash;            /* equal only for callers who may see exactly the same */
    int64_t now;                    /* seconds since 1970, fixed once for the whole request */
    const struct response_shape *shape; /* NULL for the plain one, which hides nothing */
    uint64_t shape_hash; /* equal only where answers are shaped alike, the format included */
    bool is_degraded;    /* a search that starts a walk takes the cheaper plan */
    int64_t deadline;    /* on clock_microseconds, or zero. Past it, a read gives STATUS_LATE */
    read_trace *trace;   /* filled in, unless NULL */
    buffer
        *shown_requests; /* unless NULL, it gets the bodies that its searches send to a cluster */
} read_request;

/* Catalogs are opened on first use. The caller closes *out, which is NULL after a failure. */
status search_service_open(search_service **out, const char *data_folder, error *err);
void search_service_close(search_service *service);

/* The memory for computed prices. Searches cannot do without some, so less counts as the least. */
enum { SEARCH_CACHE_MIB = 512, SEARCH_LEAST_CACHE_MIB = 64 };
void search_service_limit_cache(search_service *service, size_t mebibytes);

/* The memory that computed prices take now. */
size_t search_service_price_bytes(const search_service *service);

/* A service has no cache of answers, and so NULL for one, unless it gets one before any read. */
void search_service_keep_answers(search_service *service, size_t most_bytes);
answer_cache *search_service_answers(const search_service *service);

/* The stamp of the view that a read would now get, or zero if the catalog is not open. */
uint64_t search_service_stamp(search_service *service, slice catalog_name);

/* Moves each open catalog to its live release and drops expired cursors' views. Requests under way
 * finish on the release that they began on. Cheap when nothing changed: a server calls it several
 * times a second. After a failure the release that was being served still is. */
status search_service_refresh(search_service *service, int64_t now, error *err);

/* Each of these writes one JSON answer into the empty buffer `out`. After a failure
 * err->parameter names the parameter at fault, if one is. STATUS_NOT_FOUND: no such catalog, offer
 * or product. STATUS_EXPIRED: a cursor's view is gone. */
status search_run(buffer *out, search_service *service, const read_request *request, error *err);

/* The parameters are {"searches": [...]}; the answer is {"release", "results": [...]}. */
status search_run_many(buffer *out, search_service *service, const read_request *request,
                       error *err);
status search_get_offer(buffer *out, search_service *service, const read_request *request,
                        slice source, slice id, error *err);

/* {"release", "offers", "missing"}, for the parameter `ids` or `gtins`, in the order asked. */
status search_look_up(buffer *out, search_service *service, const read_request *request,
                      error *err);

/* {"product", "release", "total", "price_range", "next", "offers": [...]}, cheapest first. */
status search_get_product(buffer *out, search_service *service, const read_request *request,
                          slice product, error *err);

/* {"release", "corrected", "completions", "popular", "brands", "categories"}, of which the last
 * four are lists of {"value", "count", "highlight"}. */
status search_suggest(buffer *out, search_service *service, const read_request *request,
                      error *err);

/* {"field", "release", "corrected", "values"}, with such a list of those that `facet_query` finds.
 */
status search_facet_values(buffer *out, search_service *service, const read_request *request,
                           slice field_name, error *err);

/* {"plugins": [...]}: the live ones, with their counts in this service. The caller puts *out. */
status search_report_plugins(json_object **out, search_service *service,
                             const read_request *request, error *err);

typedef enum parameter_kind {
    PARAMETER_TEXT,
    PARAMETER_LIST,
    PARAMETER_INTEGER,
    PARAMETER_BOOLEAN,
} parameter_kind;

typedef struct search_parameter {
    const char *name;
    parameter_kind kind;
    const char *placeholder; /* stands for the value in help */
    const char *help;
} search_parameter;

/* The parameters of search_run, from which flags and help are made. Ends with a NULL name. */
extern const search_parameter search_parameters[];
extern const search_parameter suggest_parameters[];
extern const search_parameter lookup_parameters[];

/* An offer as a caller may see it: private attributes are gone unless it sees them. */
typedef struct shown_offer {
    offer item;
    bool on_channel; /* `price` and `currency` are a channel's, and there are no sale fields */
    amount regular_price;
    int decimals;
    const field_schema *as_record; /* NULL for an offer */
} shown_offer;

typedef struct offer_walk {
    /* Unless NULL, called first, with the attribute names that may follow, in byte order. */
    status (*begin)(void *context, slice_list attribute_names, bool are_records, error *err);
    status (*visit)(void *context, const shown_offer *shown, error *err);
    void *context;
} offer_walk;

/* Visits every offer of one release, by source and id: as imported or, with the parameter
 * `channel`, as sold there. */
status search_walk_offers(search_service *service, const read_request *request,
                          const offer_walk *walk, error *err);

/* Appends the Offer object, as GET /offers gives it. */
void shown_offer_write_json(buffer *out, const shown_offer *shown);

#endif
