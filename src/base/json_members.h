#ifndef AISLE_BASE_JSON_MEMBERS_H
#define AISLE_BASE_JSON_MEMBERS_H

#include "base/json.h"

static inline int64_t json_member_integer_or(json_object *object, const char *name, int64_t usual)
{
    return json_member(object, name) != NULL ? json_member_integer(object, name) : usual;
}

/* Both objects then hold the value. An absent one becomes `null`. */
static inline void json_share_member(json_object *out, json_object *from, const char *name)
{
    json_object_object_add(out, name, json_object_get(json_member(from, name)));
}

#endif
