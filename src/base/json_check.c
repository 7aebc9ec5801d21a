#include "base/json_check.h"

#include "base/buffer.h"
#include "base/spelling.h"

#include <inttypes.h>

/* After a failure, `path` is left at the fault. */
static status check_value(json_object *value, const json_rule *rule, buffer *path, error *err);

static void enter_member(buffer *path, const char *name)
{
    buffer_append_string(path, path->length > 0 ? "." : "");
    buffer_append(path, slice_excerpt(slice_of(name)));
}

static status refuse_kind(json_object *value, const char *wanted, error *err)
{
    if (json_object_is_type(value, json_type_object))
        return error_set(err, STATUS_INVALID, "expected %s, not names with values", wanted);
    if (json_object_is_type(value, json_type_array))
        return error_set(err, STATUS_INVALID, "expected %s, not a list", wanted);
    return error_set(err, STATUS_INVALID, "expected %s, not %.*s", wanted,
                     SLICE_ARGUMENTS(slice_excerpt(json_text(value))));
}

/* Names the nearest of the known words if one is near, and otherwise all of them. */
typedef struct suggestion {
    spelling_guess guess;
    buffer known;
} suggestion;

static void suggest(suggestion *self, const char *word)
{
    spelling_consider(&self->guess, slice_of(word));
    buffer_printf(&self->known, "%s%s", self->known.length > 0 ? ", " : "", word);
}

static status finish_suggestion(suggestion *self, error *err)
{
    if (self->guess.best.length > 0)
        error_append(err, "; did you mean %.*s?", SLICE_ARGUMENTS(self->guess.best));
    else
        error_append(err, "; use one of %s", buffer_string(&self->known));
    buffer_free(&self->known);
    return STATUS_INVALID;
}

static bool is_number(json_object *value)
{
    return json_object_is_type(value, json_type_int) ||
           json_object_is_type(value, json_type_double);
}

static status check_text(json_object *value, const json_rule *rule, error *err)
{
    if (!json_object_is_type(value, json_type_string) && !is_number(value))
        return refuse_kind(value, "text", err);

    suggestion hint = {.guess.typed = json_slice(value)};

    if (strlen(json_object_get_string(value)) != hint.guess.typed.length)
        return error_set(err, STATUS_INVALID, "the text has a zero byte; remove it");
    if (rule->choices == NULL)
        return STATUS_OK;
    for (const char *const *choice = rule->choices; *choice != NULL; choice++) {
        if (slice_is(hint.guess.typed, *choice))
            return STATUS_OK;
    }
    for (const char *const *choice = rule->choices; *choice != NULL; choice++)
        suggest(&hint, *choice);
    error_write(err, "\"%.*s\" is not known", SLICE_ARGUMENTS(slice_excerpt(hint.guess.typed)));
    return finish_suggestion(&hint, err);
}

static status check_integer(json_object *value, const json_rule *rule, error *err)
{
    bool is_whole = json_object_is_type(value, json_type_int);

    if (rule->least == 0 && rule->most == 0)
        return is_whole ? STATUS_OK : refuse_kind(value, "a whole number", err);
    if (is_whole && json_object_get_int64(value) >= rule->least &&
        json_object_get_int64(value) <= rule->most)
        return STATUS_OK;

    char *wanted =
        string_format("a whole number from %" PRId64 " to %" PRId64, rule->least, rule->most);
    status result = refuse_kind(value, wanted, err);

    free(wanted);
    return result;
}

static status check_known(const char *name, const json_rule *members, buffer *path, error *err)
{
    suggestion hint = {.guess.typed = slice_of(name)};

    for (const json_rule *member = members; member->name != NULL; member++) {
        if (strcmp(member->name, name) == 0)
            return STATUS_OK;
    }
    for (const json_rule *member = members; member->name != NULL; member++)
        suggest(&hint, member->name);
    enter_member(path, name);
    error_write(err, "there is no such setting");
    return finish_suggestion(&hint, err);
}

static status check_object(json_object *object, const json_rule *members, buffer *path, error *err)
{
    size_t depth = path->length;
    status result = STATUS_OK;

    json_object_object_foreach (object, name, unused) {
        (void)unused;
        if ((result = check_known(name, members, path, err)) != STATUS_OK)
            return result;
    }
    for (const json_rule *member = members; member->name != NULL; member++) {
        json_object *value = json_member(object, member->name);

        enter_member(path, member->name);
        if (value != NULL)
            result = check_value(value, member, path, err);
        else if (member->is_required)
            result = error_set(err, STATUS_INVALID, "this setting is required; add it");
        if (result != STATUS_OK)
            return result;
        path->length = depth;
    }
    return STATUS_OK;
}

static status check_map(json_object *map, const json_rule *rule, buffer *path, error *err)
{
    size_t depth = path->length;
    status result = STATUS_OK;

    json_object_object_foreach (map, name, value) {
        enter_member(path, name);
        if (rule->check_name != NULL)
            result = rule->check_name(slice_of(name), err);
        if (result == STATUS_OK)
            result = check_value(value, rule->each, path, err);
        if (result != STATUS_OK)
            return result;
        path->length = depth;
    }
    return STATUS_OK;
}

static status check_list(json_object *list, const json_rule *rule, buffer *path, error *err)
{
    size_t depth = path->length;

    if (!json_object_is_type(list, json_type_array))
        return rule->takes_one ? check_value(list, rule->each, path, err)
                               : refuse_kind(list, "a list", err);
    for (size_t i = 0; i < json_length(list); i++) {
        buffer_printf(path, "[%zu]", i);

        status result = check_value(json_object_array_get_idx(list, i), rule->each, path, err);

        if (result != STATUS_OK)
            return result;
        path->length = depth;
    }
    return STATUS_OK;
}

static status check_shape(json_object *value, const json_rule *rule, buffer *path, error *err)
{
    switch (rule->kind) {
    case RULE_TEXT:
        return check_text(value, rule, err);
    case RULE_BOOLEAN:
        return json_object_is_type(value, json_type_boolean)
                   ? STATUS_OK
                   : refuse_kind(value, "true or false", err);
    case RULE_INTEGER:
        return check_integer(value, rule, err);
    case RULE_NUMBER:
        return is_number(value) ? STATUS_OK : refuse_kind(value, "a number", err);
    case RULE_OBJECT:
    case RULE_MAP:
        if (!json_object_is_type(value, json_type_object))
            return refuse_kind(value, "names with values", err);
        return rule->kind == RULE_MAP ? check_map(value, rule, path, err)
                                      : check_object(value, rule->members, path, err);
    case RULE_LIST:
        return check_list(value, rule, path, err);
    default:
        return STATUS_OK;
    }
}

static status check_value(json_object *value, const json_rule *rule, buffer *path, error *err)
{
    if (rule == NULL)
        return STATUS_OK;

    status result = check_shape(value, rule, path, err);

    return result == STATUS_OK && rule->check != NULL ? rule->check(value, err) : result;
}

status json_check(json_object *value, const json_rule *rule, const char *path, error *err)
{
    buffer place = {0};

    buffer_append_string(&place, path);

    status result = check_value(value, rule, &place, err);

    if (result != STATUS_OK && place.length > 0)
        error_prefix(err, "%s: ", buffer_string(&place));
    buffer_free(&place);
    return result;
}

status json_check_members(json_object *object, const json_rule *members, const char *path,
                          error *err)
{
    return json_check(object, &(json_rule){.kind = RULE_OBJECT, .members = members}, path, err);
}
