/* Which of Algolia's search parameters are read, ignored and refused. Any value may also be text,
 * as a `params` string has it. */
#ifndef AISLE_ALGOLIA_QUERY_PARAMETERS_H
#define AISLE_ALGOLIA_QUERY_PARAMETERS_H

#include "search/parameter.h"

/* Refuses an unknown name, and whatever would change the results in a way that Aisle lacks. */
status algolia_parameters_check(json_object *query, error *err);

/* Turns each list that is given as JSON text into that list. */
status algolia_parameters_unpack(json_object *query, error *err);

#endif
