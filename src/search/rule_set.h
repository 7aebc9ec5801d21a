/* The list `search.rules`, compiled. Each rule is filed under the keys of its narrowest trigger, so
 * a search looks only at those that its own words, categories and channel lead to. */
#ifndef AISLE_SEARCH_RULE_SET_H
#define AISLE_SEARCH_RULE_SET_H

#include "base/string_table.h"
#include "search/plain_terms.h"
#include "search/rule_actions.h"

/* The first byte of a key. Terms follow with a space after each, or a category's key, or a name. */
typedef enum trigger_kind {
    TRIGGER_IS = 'i',
    TRIGGER_STARTS = 's',
    TRIGGER_CONTAINS = 'c',
    TRIGGER_CATEGORY = 'k',
    TRIGGER_CHANNEL = 'h',
    TRIGGER_ALWAYS = 'a',
} trigger_kind;

typedef struct search_rule {
    slice id;
    slice_list category_keys; /* this and the next are empty for all */
    slice_list channels;
    moment starts;
    moment ends;
    rule_actions does;
} search_rule;

typedef struct filed_rule {
    const search_rule *rule;
    const struct filed_rule *next;
} filed_rule;

/* It starts as {0}. */
typedef struct rule_set {
    search_rule *items; /* in the order of the configuration, in which the earlier wins */
    size_t count;
    string_table keys;
    VECTOR(const filed_rule *) filed; /* beside the keys */
    size_t longest_phrase;            /* in terms */
} rule_set;

/* A message names the rule and its member. The caller frees *out whatever comes of it. */
status rule_set_compile(rule_set *out, json_object *rules, const char *language_code,
                        const field_schema *schema, arena *pool, error *err);
void rule_set_free(rule_set *self);

#endif
