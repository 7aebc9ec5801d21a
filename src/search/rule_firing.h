/* Finds the rules that a search sets off. */
#ifndef AISLE_SEARCH_RULE_FIRING_H
#define AISLE_SEARCH_RULE_FIRING_H

#include "search/rule_set.h"
#include "search/search_request.h"

typedef struct fired_rule {
    const search_rule *rule;
    slice matched; /* the part of the query that set it off, if one did */
} fired_rule;

/* A rule is there once for each place where it matched. */
typedef struct fired_rules {
    fired_rule *items; /* by rule; then the longest match first */
    size_t count;
    slice text; /* that the rules which rewrite have matched in */
} fired_rules;

/* For the words as they were typed and the shopper's own filter. The channel has been chosen. */
fired_rules rules_fire(reading *within, const search_request *request);

/* The same, and also for the words as a search would correct them. */
status rules_fire_corrected(fired_rules *out, reading *within, const search_request *request,
                            error *err);

#endif
