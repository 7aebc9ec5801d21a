/* Decides whether an import looks broken enough for a person to see it first. */
#ifndef AISLE_RELEASE_GUARDS_H
#define AISLE_RELEASE_GUARDS_H

#include "base/json_check.h"
#include "model/item_noun.h"

enum { GUARD_HIGH_DAYS = 7 };

/* The members of a source's setting `guards`. */
extern const json_rule guard_rules[];

typedef struct guard_facts {
    json_object *settings;   /* the source's `guards`, or NULL */
    json_object *staged;     /* the report of stage_feed */
    json_object *difference; /* from the source's last release */
    int64_t high;            /* the most offers that it had in the last GUARD_HIGH_DAYS */
    item_noun noun;
} guard_facts;

/* Appends {"guard", "message"} to `reasons` for each guard that the import trips. */
void guards_check(json_object *reasons, const guard_facts *facts);

typedef struct guard_counts {
    int64_t before;
    int64_t high;
    int64_t after;
    int64_t removed;
} guard_counts;

/* The same for offers that a live source's database no longer has. */
void guards_check_removal(json_object *reasons, json_object *settings, guard_counts counts,
                          item_noun noun);

void guards_add_reason(json_object *reasons, const char *guard, const char *message);

#endif
