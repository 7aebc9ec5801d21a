/* What each of a source's names means, worked out once so that a record costs only look-ups. */
#ifndef AISLE_FEED_MAPPING_H
#define AISLE_FEED_MAPPING_H

#include "feed/recipe.h"

/* Besides the source's own, a stored record has names that start so. */
#define NAME_OF_ATTRIBUTE "attributes."
#define NAME_OF_DERIVED "aisle:own:"  /* and a field: worked out by the dialect */
#define NAME_OF_SET "aisle:set:"      /* and a field: given by a rule or a supplement */
#define NAME_OF_EDITED "aisle:put:"   /* likewise, but spelled as the feed spells its values */
#define NAME_OF_REPLACED "aisle:was:" /* and the name of a field that one of those two replaces */

/* Who made a field. */
typedef enum origin { ORIGIN_FEED, ORIGIN_DIALECT, ORIGIN_RULE, ORIGIN_REPLACED } origin;

typedef struct column {
    role_set roles;
    unsigned rank;       /* of the columns with one role that a record has, the lowest is taken */
    slice attribute;     /* its name wherever no role takes the value */
    slice location;      /* for stock_by_location.LOCATION */
    unsigned store_rank; /* unless zero, it names the store of a supplement's row; lowest first */
    currency unit;       /* named in the header, as in `Price (EUR)` */
    bool is_private;
    bool is_declared_number; /* or money */
    bool is_exact;           /* its values are already as an offer has them */
    bool needs_words;        /* a number here is a key into a taxonomy, and no use to its role */
    origin origin;
    duty duty;
    unsigned traits;
    unsigned slot; /* the number in a name such as `Option2 Value` */
} column;

/* Which of several columns with one role is taken. Starts as {0}. */
typedef struct column_contest {
    role_set seen;
    unsigned best[ROLE_COUNT];
} column_contest;

void contest_enter(column_contest *contest, const column *meaning);

/* The roles that take an entered column's value. Most lists take every column's. */
role_set contest_roles_won(const column_contest *contest, const column *meaning);

/* Starts as {.recipe = ...}, which it borrows. Only the dialect and the map are compiled in. */
typedef struct mapping {
    const recipe *recipe;
    VECTOR(column) columns; /* by name number */
    role_set roles;         /* of all the columns */
    unsigned duties;        /* likewise, a bit for each */
    unsigned traits;
    bool names_stores; /* some column has a `store_rank` */
    arena text;
} mapping;

/* Compiles the next name. */
void mapping_add(mapping *target, slice name);

/* Leaves the mapping empty and usable. */
void mapping_free(mapping *target);

/* The roles that a column of this name would have. */
role_set mapping_roles_of(const recipe *rules, slice name);

/* Whether a column of this name gives the field. */
bool mapping_gives(const recipe *rules, slice name, const target_field *wanted);

/* Whether the map's entry means the column of this name. */
bool mapping_entry_matches(const map_entry *entry, slice name);

/* The dialect of a feed with these names. The map may stand in for a translated one. */
const dialect *mapping_recognise(const recipe *rules, slice_list names);

#endif
