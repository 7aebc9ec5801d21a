/* Writes offers as JSON. A field without a value is left out, except the price and currency, which
 * are then `null`, and the categories and attributes, which are then empty. */
#ifndef AISLE_SEARCH_OFFER_JSON_H
#define AISLE_SEARCH_OFFER_JSON_H

#include "search/field_choice.h"
#include "search/service.h"

/* Opens an offer's object and writes its fields. The caller may add members, and then closes it
 * with what this returned. */
size_t offer_write_open(buffer *out, const shown_offer *shown, const field_choice *fields);
void offer_write_close(buffer *out, size_t start, const field_choice *fields);

/* Whether a record's field is written after `attributes.`, since its bare name means another. */
bool record_name_is_taken(slice name);
void record_write_key(buffer *out, slice name);

/* Whether it names a member that a hit or a lookup adds to the offer's own. */
bool offer_member_is_added(slice name);

#endif
