/* All that it takes, besides a record, to make the same offer again. A snapshot stores it as JSON:
 *
 *   {"dialect": "common", "map": {"title": "Bezeichnung"}, "currency": "EUR", "allow_free": false,
 *    "notations": {"price": "decimal_comma", "sale_ends": "day_first"}}
 *
 * with "records", "fields" and "time_zone" where the catalog's schema has them. */
#ifndef AISLE_FEED_RECIPE_H
#define AISLE_FEED_RECIPE_H

#include "base/arena.h"
#include "base/json.h"
#include "feed/declared.h"
#include "feed/dialect.h"
#include "feed/notation.h"
#include "model/money.h"

/* What a map, a rule or a join may name. */
typedef struct target_field {
    role role;       /* ROLE_COUNT for an attribute */
    slice attribute; /* its name */
} target_field;

/* False for what a feed cannot set. The name lives in `pool`. */
bool target_field_parse(target_field *out, slice typed, const field_schema *schema, arena *pool);

/* A role that is no field of an offer, such as was_price, gives an attribute of its name. */
field target_field_of_offer(const target_field *target);

/* One FIELD=COLUMN. */
typedef struct map_entry {
    slice field;  /* as typed */
    slice column; /* as typed; empty to leave the field unset */
    slice key;    /* the column, in the form of recipe_write_key */
    target_field target;
} map_entry;

/* A copy borrows the map from the original. */
typedef struct recipe {
    const dialect *dialect;
    const map_entry *map;
    size_t map_count;
    role_set mapped;   /* the roles that the map decides, whatever the dialect says */
    role_set supplied; /* by rules and supplements, so that staging needs no column for them */
    currency currency;
    bool allows_free;
    char between_levels; /* of categories, where that is not the dialect's; or zero */
    bool is_supplement;  /* its rows need no id and no title, but a value for `join` */
    target_field join;
    notation notations[ROLE_COUNT];
    declared_fields declared;
} recipe;

static inline bool recipe_is_for_records(const recipe *rules)
{
    return rules->declared.schema.is_records;
}

/* Whether columns with these roles can make an offer at all. */
static inline bool recipe_is_satisfied(const recipe *rules, role_set roles)
{
    return (roles & ROLES_OF_IDS) != 0 &&
           ((roles & ROLE_BIT(ROLE_TITLE)) != 0 || recipe_is_for_records(rules));
}

/* The roles that the dialect works out by itself. */
role_set recipe_derived_roles(const recipe *rules);

/* `map` is {FIELD: COLUMN} or NULL. The entries live in `pool`. */
status recipe_set_map(recipe *target, json_object *map, arena *pool, error *err);

/* Appends a source's name for a field as an attribute would have it. */
void recipe_write_name(buffer *out, slice name);

/* The same without `_`, so that `Image Link`, `image_link` and `imageLink` are one column. */
void recipe_write_key(buffer *out, slice name);

/* The caller puts the result. */
json_object *recipe_to_json(const recipe *source);

/* What *out points to lives in `pool`. */
status recipe_parse(recipe *out, slice json, arena *pool, error *err);

#endif
