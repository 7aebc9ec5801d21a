/* A stored list of rules that each have an `id`, as pricing and search both keep one. */
#ifndef AISLE_RELEASE_RULE_LIST_H
#define AISLE_RELEASE_RULE_LIST_H

#include "base/json.h"

/* The number of rules if none has that id. `rules` may be NULL. */
size_t rule_list_position(json_object *rules, slice id);

/* *out is borrowed. `section` names the routes that list them. */
status rule_list_find(json_object **out, json_object *rules, slice id, const char *section,
                      error *err);

/* STATUS_CONFLICT: a rule has it. */
status rule_list_check_free(json_object *rules, slice id, error *err);

/* Gives the rule that id if it has none, and refuses another. */
status rule_keep_id(json_object *rule, slice id, error *err);

/* {"rules", "etags": {ID: TAG}}. The caller puts it. */
json_object *rule_list_with_tags(json_object *rules);

#endif
