/* What a search rule does once it has fired. */
#ifndef AISLE_SEARCH_RULE_ACTIONS_H
#define AISLE_SEARCH_RULE_ACTIONS_H

#include "base/json.h"
#include "query/engine.h"
#include "search/offer_names.h"

enum { MOST_PINS = 100, DEEPEST_PIN = 1000 };

typedef struct pin {
    offer_name offer;
    size_t position; /* from 1; zero is the first that is free */
} pin;

typedef struct pin_list {
    const pin *items;
    size_t count;
} pin_list;

typedef enum rewrite_kind { REWRITE_NOTHING, REWRITE_QUERY, REWRITE_WORDS } rewrite_kind;

typedef struct rule_actions {
    rewrite_kind rewrites;
    slice replacement;
    filter condition; /* an AND, of its filter and of not being hidden */
    boost_list boosts;
    pin_list pins;
    slice redirect;
} rule_actions;

/* The rule has the right members. A message starts with the one at fault. */
status rule_actions_read(rule_actions *out, json_object *rule, slice id, const field_schema *schema,
                         arena *pool, error *err);

#endif
