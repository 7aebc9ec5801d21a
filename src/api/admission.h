/* The stage of a request at which it waits for a worker, or is turned away, and gets its deadline
 * and its plan. */
#ifndef AISLE_API_ADMISSION_H
#define AISLE_API_ADMISSION_H

#include "api/routes.h"

typedef struct admission {
    lane_name lane; /* LANE_USUAL if the route has none */
    lane_place place;
} admission;

/* HTTP_OK, after which the caller ends the admission, or the code to refuse with. */
unsigned admission_begin(admission *out, const route *found, route_call *call, error *err);
void admission_end(admission *self, const route_call *call, status outcome, unsigned code);

#endif
