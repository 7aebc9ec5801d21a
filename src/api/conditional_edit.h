/* What the routes share that edit a JSON object under If-Match. */
#ifndef AISLE_API_CONDITIONAL_EDIT_H
#define AISLE_API_CONDITIONAL_EDIT_H

#include "api/exchange.h"
#include "base/entity_tag.h"

edit_conditions conditional_edit_read(const http_request *request);

/* The caller puts *out whatever comes of it. */
status conditional_edit_read_body(json_object **out, const http_request *request, error *err);

/* Makes it the body, and gives its ETag. */
void conditional_edit_write(http_reply *reply, json_object *value);

/* Returns the edit's outcome, unless that was a condition's failure: the reply then says so. */
status conditional_edit_finish(http_reply *reply, status outcome, precondition verdict,
                               const error *err);

#endif
