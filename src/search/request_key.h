/* The name under which a read's answer is cached. It is the same for every spelling of a request,
 * by GET or POST, and differs between callers who may see different things. */
#ifndef AISLE_SEARCH_REQUEST_KEY_H
#define AISLE_SEARCH_REQUEST_KEY_H

#include "search/search_request.h"

/* How a route's parameters are read. Zero is a route whose answers are never used again. */
typedef enum read_kind { READ_SEARCH = 1, READ_SEARCHES, READ_OTHER } read_kind;

/* Appends the key, and gives the stamp of the live view. False for a request that has a cursor or
 * is sure to be refused. */
bool request_key_write(buffer *out, uint64_t *view_stamp, search_service *service,
                       const read_request *request, read_kind kind);

/* The same for a search's facets, which all of its pages share, on the reading's own view. */
void request_key_write_facets(buffer *out, const reading *within, const search_request *request);

#endif
