/* The steps that reads of offers by their keys share. */
#ifndef AISLE_SEARCH_OFFER_READS_H
#define AISLE_SEARCH_OFFER_READS_H

#include "search/offer_json.h"
#include "search/reading.h"

/* Checks the parameters' names, and chooses the channel if they give one. The caller ends the
 * reading whatever comes of it. */
status offer_read_begin(reading *out, search_service *service, const read_request *request,
                        const search_parameter *known, error *err);

status offer_read_fields(field_choice *out, reading *within, json_object *parameters, error *err);

/* *out lasts until the next offer is read. STATUS_NOT_FOUND: there is none for this caller. */
status offer_read_shown(shown_offer *out, reading *within, slice source, slice id, error *err);

#endif
