/* The channels that a caller may use, for a storefront's switch. */
#ifndef AISLE_SEARCH_CHANNEL_LIST_H
#define AISLE_SEARCH_CHANNEL_LIST_H

#include "search/service.h"

/* Writes {"default", "channels": [{"name", "currency", "tax_included"}]} into the empty `out`. */
status search_list_channels(buffer *out, search_service *service, const read_request *request,
                            error *err);

#endif
