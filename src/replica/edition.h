/* One head of a control index with all its parts, in memory. It starts as {0}. One thread. */
#ifndef AISLE_REPLICA_EDITION_H
#define AISLE_REPLICA_EDITION_H

#include "base/shared_text.h"
#include "publishing/control_draft.h"

typedef struct edition {
    json_object *head;
    string_table names;
    VECTOR(shared_text *) parts; /* beside the names */
} edition;

/* Takes the head, and fetches the parts that `earlier` lacks. The caller frees *out either way. */
status edition_fetch(edition *out, json_object *head, const edition *earlier,
                     const control_index *index, error *err);
void edition_free(edition *self);

/* Borrowed. NULL if it has none in that role. */
shared_text *edition_part(const edition *self, const char *group, const char *role);

/* The caller puts *out, which is NULL if it has none. */
status edition_parse(json_object **out, const edition *self, const char *group, const char *role,
                     error *err);

/* Whether both have the same part in that role, or none. False if `other` is NULL. */
bool edition_shares(const edition *self, const edition *other, const char *group, const char *role);

#endif
