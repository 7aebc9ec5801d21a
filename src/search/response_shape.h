/* How one caller's answers are shaped: which feature flags are on, and in which version. */
#ifndef AISLE_SEARCH_RESPONSE_SHAPE_H
#define AISLE_SEARCH_RESPONSE_SHAPE_H

#include "search/shape_settings.h"

#define VERSION_HEADER "Aisle-Version"
#define ENVIRONMENT_VARIABLE "AISLE_ENVIRONMENT"

/* {0} is the plain shape. The functions that take it as const accept NULL for that too. */
typedef struct response_shape {
    shape_settings *settings; /* held, or NULL if the catalog has none */
    flag_set flags_on;
    buffer hidden_fields;            /* terminated, in the form of model/private_fields.h */
    const response_version *version; /* or NULL */
    bool may_write; /* so an offer that it reads as stored keeps its own image URLs */
} response_shape;

/* Leaves it the plain shape. */
void response_shape_free(response_shape *self);

/* The key's id and name are empty if there is none. */
void response_shape_set_flags(response_shape *self, slice environment, slice key_id,
                              slice key_name);

/* `asked` is empty if the caller names none. STATUS_EXPIRED: the version, which is set all the
 * same, is past its sunset. */
status response_shape_set_version(response_shape *self, slice asked, int64_t now, error *err);

/* Equal only for shapes that give the same answers. */
uint64_t response_shape_hash(const response_shape *self);

/* A view whose flag is off is as unknown as any other name. */
status response_shape_find_view(const named_view **out, const response_shape *self, slice name,
                                error *err);

/* NULL if there are none. */
const char *response_shape_hidden_fields(const response_shape *self);
bool response_shape_hides_rule(const response_shape *self, slice id);

#endif
