/* Reads a request's parameters, given in JSON's own types or as text. `null` is as good as absent,
 * and an absent parameter leaves *out as it is. A failure blames the parameter. */
#ifndef AISLE_SEARCH_PARAMETER_H
#define AISLE_SEARCH_PARAMETER_H

#include "base/arena.h"
#include "model/field_schema.h"
#include "search/service.h"

#define parameter_error(err, name, ...)                                                            \
    (error_write(err, __VA_ARGS__), error_blame(err, name), STATUS_INVALID)

/* Refuses a name that `known`, which ends with a NULL name, does not have. */
status parameters_check(json_object *parameters, const search_parameter *known, error *err);

status parameter_text(slice *out, json_object *parameters, const char *name, error *err);
status parameter_boolean(bool *out, json_object *parameters, const char *name, error *err);
status parameter_count(size_t *out, json_object *parameters, const char *name, size_t most,
                       error *err);
status parameter_between(size_t *out, json_object *parameters, const char *name, size_t least,
                         size_t most, error *err);

/* Whether it is the second of two words. */
status parameter_either(bool *out, json_object *parameters, const char *name, const char *first,
                        const char *second, error *err);

/* Trimmed, and without empty items. */
status parameter_list(slice_list *out, json_object *parameters, const char *name, size_t most,
                      arena *pool, error *err);

/* The field that a typed name means. Its name is in `pool`. */
status parameter_field(field *out, const char *name, slice typed, arena *pool, error *err);

/* The same in a catalog with this schema, as every request needs it. */
status parameter_field_in(field *out, const char *name, slice typed, const field_schema *schema,
                          arena *pool, error *err);

#endif
