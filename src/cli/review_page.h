/* A review as a person reads it: the reasons first, and then the evidence. */
#ifndef AISLE_CLI_REVIEW_PAGE_H
#define AISLE_CLI_REVIEW_PAGE_H

#include "base/json.h"
#include "model/item_noun.h"

/* `sources` are those of review_run. Unless they `were_named`, only a few held ones get details. */
void review_page_write(buffer *out, json_object *sources, bool were_named, item_noun noun);

/* All that one source's import changes, and the rows that it set aside. */
void review_page_write_details(buffer *out, json_object *source, item_noun noun);

#endif
