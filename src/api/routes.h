/* Every route of the API, declared once. */
#ifndef AISLE_API_ROUTES_H
#define AISLE_API_ROUTES_H

#include "api/backend.h"
#include "release/import.h"
#include "search/request_key.h"

enum { ROUTE_MAX_PLACEHOLDERS = 3 };

typedef struct route_call {
    const backend *backend;
    const http_request *http;
    slice authorization;     /* that header, or what stands for it */
    key_grant key;           /* its role is KEY_NONE if the caller sent none */
    int64_t seconds_to_wait; /* if the key is over its rate limit */
    catalog_address address; /* for the functions that commands call too */
    read_request request;
    slice placeholders[ROUTE_MAX_PLACEHOLDERS]; /* decoded, in the order of the path */
} route_call;

typedef struct route {
    const char *method; /* GET also answers HEAD */
    const char *path;   /* `{name}` stands for one part; `{catalog}`, if present, comes first */
    const char *summary;
    /* The reply starts as an empty 200 in JSON. A failure replaces it with a problem document. */
    status (*answer)(http_reply *reply, const route_call *call, error *err);
    access_level access;
    bool is_slow;      /* it runs in the slow lane, and what it changes is served once it answers */
    bool has_own_body; /* which is then not read as parameters */
    bool is_bulk;      /* it takes a larger body from a write or admin key that may use it */
    bool is_upload;    /* its body is a file, which from an admin key goes to the disk */
    bool may_degrade;  /* its answer says whether it did */
    lane_name lane;
    read_kind read;          /* if its answer may be cached */
    bool changes_nothing;    /* although it is no GET, so the audit log leaves it out */
    bool has_rows;           /* it may answer in CSV too, and so reads `format` itself */
    bool is_beacon;          /* browsers send it with no header of their own, and are not logged */
    bool is_file;            /* of the program itself: it ignores its query, and browsers keep it */
    bool is_for_any_catalog; /* it names none, yet a key that is limited to some may call it */
    bool speaks_algolia; /* api/algolia_request.h reads its key, its catalogs and its parameters */
} route;

/* Ends with a NULL method. */
extern const route routes[];

#endif
