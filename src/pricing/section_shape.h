/* Which members the section `pricing` and its rules may have, and how each is spelled. */
#ifndef AISLE_PRICING_SECTION_SHAPE_H
#define AISLE_PRICING_SECTION_SHAPE_H

#include "base/json.h"
#include "model/moment.h"

/* All but the rules. */
status section_check_shape(json_object *section, error *err);

/* A message starts with the member at fault. */
status rule_check_shape(json_object *rule, error *err);

/* The rest is what search rules have in common with price rules. */
status rule_check_id(json_object *value, error *err);
status rule_check_time(json_object *value, error *err);

/* From the members `starts` and `ends`. One that is absent is left as it is. */
status rule_read_period(moment *starts, moment *ends, json_object *given, error *err);

/* Names the rule by its id or, without one, by its number in the list. */
void rule_error_prefix(error *err, const char *list, json_object *rule, size_t number);

#endif
