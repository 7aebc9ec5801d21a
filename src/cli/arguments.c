#include "cli/arguments.h"

#include "api/parameters.h"
#include "base/spelling.h"
#include "cli/service_user.h"

typedef struct parser {
    invocation *call;
    const flag *own_flags; /* NULL until the command is known */
    char **next;           /* the arguments that are left, ending with NULL */
} parser;

static const flag *find_flag(const parser *reader, const char *argument)
{
    if (strncmp(argument, "--", 2) != 0)
        return NULL;

    const flag *global = flag_find(global_flags, flag_name_in(argument));

    return global != NULL ? global : flag_find(reader->own_flags, flag_name_in(argument));
}

static void consider_flags(spelling_guess *guess, const flag *flags, arena *pool)
{
    for (; flags != NULL && flags->name != NULL; flags++)
        spelling_consider(guess, flag_name_in(flag_spelling(flags->name, pool)));
}

static status refuse_flag(const parser *reader, const char *argument, error *err)
{
    const command *given = reader->call->command;
    spelling_guess guess = {.typed = flag_name_in(argument)};
    slice typed = slice_excerpt(slice_first(slice_of(argument), strcspn(argument, "=")));

    consider_flags(&guess, reader->own_flags, &reader->call->pool);
    consider_flags(&guess, global_flags, &reader->call->pool);
    if (guess.best.length > 0)
        return error_set(err, STATUS_INVALID, "there is no option %.*s; did you mean --%.*s?",
                         SLICE_ARGUMENTS(typed), SLICE_ARGUMENTS(guess.best));
    if (given == NULL)
        return error_set(
            err, STATUS_INVALID,
            "%.*s is not a global option; put the command first, or see `aisle --help`",
            SLICE_ARGUMENTS(typed));
    return error_set(err, STATUS_INVALID, "%s has no option %.*s; see `aisle %s --help`%s",
                     given->name, SLICE_ARGUMENTS(typed), given->name,
                     given->operands != NULL && argument[1] != '-'
                         ? ", or put -- before an argument that starts with a dash"
                         : "");
}

static bool is_boolean(const char *text)
{
    return slice_is_ignoring_case(slice_of(text), "true") ||
           slice_is_ignoring_case(slice_of(text), "false");
}

static status read_boolean(json_object *values, parser *reader, const flag *option,
                           const char *value, error *err)
{
    if (value == NULL && option->kind == FLAG_BOOLEAN && is_boolean(*reader->next))
        value = *reader->next++;
    if (value != NULL && !is_boolean(value))
        return error_set(err, STATUS_INVALID, "%s takes true or false, not \"%s\"",
                         flag_spelling(option->name, &reader->call->pool), value);
    json_set_boolean(values, option->name, !slice_is_ignoring_case(slice_of(value), "false"));
    return STATUS_OK;
}

static status read_value(json_object *values, parser *reader, const flag *option, const char *value,
                         error *err)
{
    const char *spelling = flag_spelling(option->name, &reader->call->pool);
    json_object *earlier = json_member(values, option->name);

    if (value == NULL && *reader->next != NULL && find_flag(reader, *reader->next) == NULL)
        value = *reader->next++;
    if (value != NULL && option->kind == FLAG_PARAMETER)
        return parameters_add(values, option->name, slice_of(value), err);
    /* An unset shell variable must not quietly mean the default folder or catalog. */
    if (value == NULL || value[0] == '\0')
        return error_set(err, STATUS_INVALID, "%s needs a value: %s %s", spelling, spelling,
                         option->placeholder);
    if (option->kind == FLAG_REPEATED)
        json_object_array_add(earlier != NULL ? earlier : json_add_array(values, option->name),
                              json_object_new_string(value));
    else if (earlier == NULL || slice_is(json_slice(earlier), value))
        json_set_string(values, option->name, value);
    else
        return error_set(err, STATUS_INVALID, "%s is given twice; give it once", spelling);
    return STATUS_OK;
}

static status read_flag(parser *reader, const char *argument, error *err)
{
    const flag *option = find_flag(reader, argument);
    const char *equals = strchr(argument, '=');
    const char *value = equals != NULL ? equals + 1 : NULL;

    if (option == NULL)
        return refuse_flag(reader, argument, err);

    bool is_global = flag_find(global_flags, flag_name_in(argument)) != NULL;
    json_object *values = is_global ? reader->call->globals : reader->call->flags;

    if (option->kind == FLAG_SWITCH || option->kind == FLAG_BOOLEAN)
        return read_boolean(values, reader, option, value, err);
    return read_value(values, reader, option, value, err);
}

static status read_operand(parser *reader, const char *argument, error *err)
{
    invocation *call = reader->call;

    if (call->command == NULL) {
        status result = command_find(&call->command, argument, err);

        if (result == STATUS_OK)
            reader->own_flags = command_flags(call->command, &call->pool);
        return result;
    }
    if (call->command->operands == NULL)
        return error_set(err, STATUS_INVALID,
                         "%s takes only options, not \"%.*s\"; see `aisle %s --help`",
                         call->command->name, SLICE_ARGUMENTS(slice_excerpt(slice_of(argument))),
                         call->command->name);
    VECTOR_PUSH(&call->operands, argument);
    return STATUS_OK;
}

static void apply_globals(invocation *call)
{
    const char *folder = json_member_string(call->globals, "data");
    const char *name = json_member_string(call->globals, "catalog");

    if (folder == NULL)
        folder = getenv("AISLE_DATA");
    if (folder == NULL || folder[0] == '\0')
        folder = service_user_is_caller() ? SERVICE_DATA_FOLDER : DEFAULT_DATA_FOLDER;
    call->address.data_folder = folder;
    call->address.name = name != NULL ? name : DEFAULT_CATALOG;
    call->wants_json = json_object_get_boolean(json_member(call->globals, "json"));
}

static bool uses_data(const invocation *call)
{
    const command *given = call->command;

    return given != NULL && given != &help_command && given != &manual_command &&
           given != &complete_command && json_member(call->globals, "help") == NULL;
}

status arguments_parse(invocation *out, int count, char **arguments, error *err)
{
    parser reader = {.call = out, .next = count > 0 ? arguments + 1 : arguments};
    bool flags_ended = false;
    status result = STATUS_OK;

    *out = (invocation){
        .program = count > 0 ? arguments[0] : "aisle",
        .globals = json_object_new_object(),
        .flags = json_object_new_object(),
        .made = json_object_new_object(),
    };
    while (result == STATUS_OK && *reader.next != NULL) {
        const char *argument = *reader.next++;

        if (flags_ended || argument[0] != '-' || argument[1] == '\0')
            result = read_operand(&reader, argument, err);
        else if (strcmp(argument, "--") == 0)
            flags_ended = true;
        else
            result = read_flag(&reader, strcmp(argument, "-h") == 0 ? "--help" : argument, err);
    }
    apply_globals(out);
    if (result == STATUS_OK && uses_data(out))
        result = service_user_check_folder(out->address.data_folder, err);
    return result;
}

void invocation_free(invocation *call)
{
    json_object_put(call->globals);
    json_object_put(call->flags);
    json_object_put(call->made);
    free(call->operands.items);
    arena_free(&call->pool);
}
