/* Searches for a request's words, and loosens them where too little matches. */
#ifndef AISLE_SEARCH_TEXT_SEARCH_H
#define AISLE_SEARCH_TEXT_SEARCH_H

#include "search/search_request.h"

/* Sets the words of the request's query from its text. All the rest of the query is ready. */
status text_search_run(engine_result *out, reading *within, search_request *request, error *err);

/* The text with its unknown words respelt, as a search would. Empty if none is. */
status text_search_correct(slice *out, reading *within, const search_request *request, error *err);

#endif
