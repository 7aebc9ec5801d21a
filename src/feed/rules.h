/* A source's rules, from the settings member "rules". They run in order, after the supplements:
 *
 *   [{"set": {"brand": "Acme", "tags": ["new", "sale"], "cost": null}},
 *    {"default": {"condition": "new"}},
 *    {"rename": {"colour": "color"}},
 *    {"replace": {"field": "title", "find": " Default Title", "with": ""}},
 *    {"categories": {"Fernseher": "TV", "Fernseher > OLED": "TV > OLED"}},
 *    {"set": {"shipping": "free"}, "if": "price >= 50"},
 *    {"drop_if": "stock = 0 OR brand = \"Other\""}] */
#ifndef AISLE_FEED_RULES_H
#define AISLE_FEED_RULES_H

#include "feed/recipe.h"
#include "query/filter.h"

typedef enum edit_kind {
    EDIT_SET,
    EDIT_DEFAULT,
    EDIT_RENAME,
    EDIT_REPLACE,
    EDIT_CATEGORIES,
    EDIT_DROP,
} edit_kind;

/* One field of a rule, or one line of its table of categories. */
typedef struct rule_term {
    target_field field;
    target_field renamed;
    slice sought; /* the text to replace, or the key of a merchant's category */
    slice_list values;
} rule_term;

typedef struct rule {
    edit_kind kind;
    const filter *condition; /* or NULL */
    rule_term *terms;        /* a table's are in order of their keys */
    size_t term_count;
} rule;

typedef struct rule_list {
    const rule *items;
    size_t count;
    role_set supplied; /* the roles that they may give a value */
} rule_list;

/* The rules live in `pool`. An error names the rule by its position, and the field. */
status rules_read(rule_list *out, json_object *json, const field_schema *schema, arena *pool,
                  error *err);

struct editor;

/* False if a rule drops the offer. */
bool rules_apply(const rule_list *rules, struct editor *edited);

#endif
