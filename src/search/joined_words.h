/* Joined words are always looked for, but that is worth saying only if nothing else was found. */
#ifndef AISLE_SEARCH_JOINED_WORDS_H
#define AISLE_SEARCH_JOINED_WORDS_H

#include "search/search_request.h"

/* Sets the request's relaxation if so. Its words were read from `text`, and have hits. */
status joined_words_note(search_request *request, reading *within, slice text, error *err);

#endif
