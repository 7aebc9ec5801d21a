#include "search/parameter.h"

#include "base/spelling.h"

static status refuse_name(const char *name, const search_parameter *known, error *err)
{
    spelling_guess guess = {.typed = slice_of(name)};
    buffer names = {0};

    for (; known->name != NULL; known++) {
        spelling_consider(&guess, slice_of(known->name));
        buffer_printf(&names, "%s%s", names.length > 0 ? ", " : "", known->name);
    }
    if (guess.best.length > 0)
        error_write(err, "there is no parameter \"%.*s\"; did you mean %.*s?",
                    SLICE_ARGUMENTS(slice_excerpt(guess.typed)), SLICE_ARGUMENTS(guess.best));
    else if (names.length == 0)
        error_write(err, "there is no parameter \"%.*s\"; this takes none",
                    SLICE_ARGUMENTS(slice_excerpt(guess.typed)));
    else
        error_write(err, "there is no parameter \"%.*s\"; the parameters are %s",
                    SLICE_ARGUMENTS(slice_excerpt(guess.typed)), buffer_string(&names));
    error_blame(err, name);
    buffer_free(&names);
    return STATUS_INVALID;
}

status parameters_check(json_object *parameters, const search_parameter *known, error *err)
{
    if (parameters == NULL)
        return STATUS_OK;
    if (!json_object_is_type(parameters, json_type_object))
        return error_set(err, STATUS_INVALID, "give an object, such as {\"q\": \"shoes\"}");
    json_object_object_foreach (parameters, name, value) {
        const search_parameter *found = known;

        (void)value;
        while (found->name != NULL && strcmp(found->name, name) != 0)
            found++;
        if (found->name == NULL)
            return refuse_name(name, known, err);
    }
    return STATUS_OK;
}

static bool is_plain(json_object *value)
{
    return !json_object_is_type(value, json_type_array) &&
           !json_object_is_type(value, json_type_object);
}

static slice text_of(json_object *value)
{
    return json_object_is_type(value, json_type_string) ? json_slice(value)
                                                        : slice_of(json_object_get_string(value));
}

status parameter_text(slice *out, json_object *parameters, const char *name, error *err)
{
    json_object *value = json_member(parameters, name);

    if (!is_plain(value))
        return parameter_error(err, name, "%s takes one value, not a list or an object", name);
    if (value != NULL)
        *out = text_of(value);
    return STATUS_OK;
}

status parameter_either(bool *out, json_object *parameters, const char *name, const char *first,
                        const char *second, error *err)
{
    slice typed = {0};
    status result = parameter_text(&typed, parameters, name, err);

    if (result != STATUS_OK || typed.length == 0)
        return result;
    *out = slice_is_ignoring_case(typed, second);
    if (!*out && !slice_is_ignoring_case(typed, first))
        return parameter_error(err, name, "%s is %s or %s, not \"%.*s\"", name, first, second,
                               SLICE_ARGUMENTS(slice_excerpt(typed)));
    return STATUS_OK;
}

status parameter_boolean(bool *out, json_object *parameters, const char *name, error *err)
{
    return parameter_either(out, parameters, name, "false", "true", err);
}

status parameter_between(size_t *out, json_object *parameters, const char *name, size_t least,
                         size_t most, error *err)
{
    json_object *value = json_member(parameters, name);
    int64_t count = json_object_get_int64(value);
    slice typed = {0};
    status result;

    if (!json_object_is_type(value, json_type_int)) {
        if ((result = parameter_text(&typed, parameters, name, err)) != STATUS_OK ||
            typed.length == 0)
            return result;
        /* To JSON, and so to some clients, 20.0 is a whole number. */
        if (json_object_is_type(value, json_type_double) && slice_ends_with(typed, SLICE(".0")))
            typed.length -= strlen(".0");
        if (!slice_to_integer(&count, typed))
            count = -1;
    }
    if (count < 0 || (uint64_t)count < least || (uint64_t)count > most)
        return parameter_error(err, name, "%s is a whole number from %zu to %zu, not %.*s", name,
                               least, most, SLICE_ARGUMENTS(slice_excerpt(json_text(value))));
    *out = (size_t)count;
    return STATUS_OK;
}

status parameter_count(size_t *out, json_object *parameters, const char *name, size_t most,
                       error *err)
{
    return parameter_between(out, parameters, name, 0, most, err);
}

status parameter_list(slice_list *out, json_object *parameters, const char *name, size_t most,
                      arena *pool, error *err)
{
    json_object *value = json_member(parameters, name);
    bool is_array = json_object_is_type(value, json_type_array);
    size_t count = 0;

    if (value == NULL)
        return STATUS_OK;

    slice *items = ARENA_ARRAY(pool, slice, most);

    for (size_t i = 0; i < (is_array ? json_length(value) : 1); i++) {
        json_object *part = is_array ? json_object_array_get_idx(value, i) : value;
        slice rest = json_slice(part);

        if (!json_object_is_type(part, json_type_string))
            return parameter_error(err, name,
                                   "%s is a list of names, such as [\"brand\", \"price\"]", name);
        for (slice item; slice_split(&item, &rest, ',');) {
            if ((item = slice_trim(item)).length == 0)
                continue;
            if (count == most)
                return parameter_error(err, name, "%s takes at most %zu names", name, most);
            items[count++] = item;
        }
    }
    *out = (slice_list){items, count};
    return STATUS_OK;
}

status parameter_field(field *out, const char *name, slice typed, arena *pool, error *err)
{
    return parameter_field_in(out, name, typed, &(const field_schema){0}, pool, err);
}

status parameter_field_in(field *out, const char *name, slice typed, const field_schema *schema,
                          arena *pool, error *err)
{
    buffer written = {0};

    field_write_name(&written, typed);
    *out = field_schema_resolve(schema, arena_copy(pool, buffer_slice(&written)));
    buffer_free(&written);
    if (out->name.length == 0)
        return parameter_error(err, name, "\"%.*s\" in %s is not a field's name",
                               SLICE_ARGUMENTS(slice_excerpt(typed)), name);
    return STATUS_OK;
}
