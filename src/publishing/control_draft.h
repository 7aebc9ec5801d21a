/* The next head of a control index, while its groups are written. control_index.h has the format.
 */
#ifndef AISLE_PUBLISHING_CONTROL_DRAFT_H
#define AISLE_PUBLISHING_CONTROL_DRAFT_H

#include "publishing/control_index.h"

typedef struct control_draft {
    const control_index *index;
    string_table stored; /* the names of the parts that are there already */
    json_object *parts;  /* of the group being written */
    status outcome;      /* after a failure, nothing more is sent */
    error *err;
} control_draft;

static inline bool control_draft_holds(control_draft *self, status result)
{
    self->outcome = self->outcome == STATUS_OK ? result : self->outcome;
    return self->outcome == STATUS_OK;
}

/* Sends the part unless it is there. Returns its name, which the group owns. */
const char *control_draft_add(control_draft *self, const char *role, slice bytes);

/* The same, and puts the value. */
void control_draft_add_json(control_draft *self, const char *role, json_object *value);

/* For a part whose name is known. False if it is not there, and so has to be added in full. */
bool control_draft_reuse(control_draft *self, const char *role, const char *name);

enum { ROLE_SIZE = 64 };

/* Such as `pages.3`. */
typedef struct numbered_role {
    char text[ROLE_SIZE];
} numbered_role;

numbered_role control_role(const char *kind, uint64_t number);

#endif
