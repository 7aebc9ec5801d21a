#include "cli/command.h"

#include "api/parameters.h"
#include "base/spelling.h"
#include "cli/output.h"
#include "search/service.h"

#include <pwd.h>
#include <unistd.h>

/* In the order of help. */
const command *const commands[] = {
    &demo_command,         &import_command,       &search_command,
    &suggest_command,      &categories_command,   &aggregate_command,
    &events_command,       &serve_command,        &export_command,
    &write_command,        &status_command,       &review_command,
    &approve_command,      &reject_command,       &sources_command,
    &dead_letters_command, &releases_command,     &rollback_command,
    &reindex_command,      &publish_command,      &reconcile_command,
    &apply_command,        &config_command,       &prices_command,
    &explain_command,      &jobs_command,         &pricing_command,
    &rates_command,        &fixed_prices_command, &pages_command,
    &evaluate_command,     &popularity_command,   &keys_command,
    &audit_command,        &verify_command,       &backup_command,
    &restore_command,      &resume_command,       &manual_command,
    &complete_command,     &help_command,         NULL,
};

const flag global_flags[] = {
    {"data", FLAG_VALUE, "DIR", "The data folder. Default: $AISLE_DATA, then ./aisle-data."},
    {"catalog", FLAG_VALUE, "NAME", "The market or tenant to work on. Default: main."},
    {"json", FLAG_SWITCH, NULL, "Print the result as JSON."},
    {"help", FLAG_SWITCH, NULL, "Show help, for the command if one is given."},
    {"version", FLAG_SWITCH, NULL, "Show the version."},
    {0},
};

status command_find(const command **out, const char *name, error *err)
{
    spelling_guess guess = {.typed = slice_of(name)};

    for (size_t i = 0; (*out = commands[i]) != NULL; i++) {
        if (strcmp(name, commands[i]->name) == 0)
            return STATUS_OK;
        spelling_consider(&guess, slice_of(commands[i]->name));
    }
    if (guess.best.length > 0)
        return error_set(err, STATUS_INVALID, "there is no command \"%s\"; did you mean %.*s?",
                         name, SLICE_ARGUMENTS(guess.best));
    return error_set(err, STATUS_INVALID, "there is no command \"%.*s\"; `aisle --help` lists them",
                     SLICE_ARGUMENTS(slice_excerpt(guess.typed)));
}

static flag flag_of_parameter(const search_parameter *parameter)
{
    if (parameter->kind == PARAMETER_BOOLEAN)
        return (flag){parameter->name, FLAG_BOOLEAN, "[true|false]", parameter->help};
    return (flag){parameter->name, FLAG_PARAMETER, parameter->placeholder, parameter->help};
}

const flag *command_flags(const command *described, arena *pool)
{
    size_t declared = 0;
    size_t parameters = 0;

    while (described->flags != NULL && described->flags[declared].name != NULL)
        declared++;
    while (described->parameters != NULL && described->parameters[parameters].name != NULL)
        parameters++;

    flag *all = ARENA_ZEROED(pool, flag, declared + parameters + 1);

    for (size_t i = 0; i < declared; i++)
        all[i] = described->flags[i];
    for (size_t i = 0; i < parameters; i++)
        all[declared + i] = flag_of_parameter(&described->parameters[i]);
    return all;
}

const char *flag_spelling(const char *name, arena *pool)
{
    char *spelling = ARENA_ZEROED(pool, char, strlen(name) + sizeof "--");

    spelling[0] = '-';
    spelling[1] = '-';
    for (size_t i = 0; name[i] != '\0'; i++)
        spelling[i + 2] = (char)(name[i] == '_' ? '-' : name[i]);
    return spelling;
}

slice flag_name_in(const char *argument)
{
    slice name = slice_after(slice_of(argument), argument[1] == '-' ? 2 : 1);

    return slice_first(name, strcspn(name.data, "="));
}

const flag *flag_find(const flag *flags, slice typed)
{
    for (; flags != NULL && flags->name != NULL; flags++) {
        bool matches = strlen(flags->name) == typed.length;

        for (size_t i = 0; matches && i < typed.length; i++)
            matches = flags->name[i] == (typed.data[i] == '-' ? '_' : typed.data[i]);
        if (matches)
            return flags;
    }
    return NULL;
}

exit_status command_fail(status failure, const error *err)
{
    output_complain(err->message);
    if (failure == STATUS_INVALID || failure == STATUS_TOO_LARGE)
        return EXIT_WRONG_USAGE;
    return EXIT_FAILED;
}

exit_status command_finish(const invocation *call, status outcome, json_object *report,
                           buffer *page, const error *err)
{
    if (outcome == STATUS_OK && call->wants_json)
        output_json(report);
    else if (outcome == STATUS_OK)
        output_send(page);
    buffer_free(page);
    json_object_put(report);
    return outcome == STATUS_OK ? EXIT_DONE : command_fail(outcome, err);
}

bool invocation_is_on(const invocation *call, const char *name)
{
    return json_object_get_boolean(json_member(call->flags, name));
}

status invocation_add_words(const invocation *call, error *err)
{
    buffer words = {0};

    if (call->operands.count == 0)
        return STATUS_OK;
    for (size_t i = 0; i < call->operands.count; i++)
        buffer_printf(&words, "%s%s", i > 0 ? " " : "", call->operands.items[i]);

    status result = parameters_add(call->flags, "q", buffer_slice(&words), err);

    buffer_free(&words);
    return result;
}

bool invocation_is_action(const invocation *call, const char *word, size_t operands)
{
    return call->operands.count == operands + 1 && strcmp(call->operands.items[0], word) == 0;
}

const char *invocation_user(void)
{
    const struct passwd *user = getpwuid(getuid());

    return user != NULL ? user->pw_name : "unknown";
}

status invocation_integer(int64_t *out, const invocation *call, const char *name, int64_t least,
                          int64_t most, error *err)
{
    const char *typed = json_member_string(call->flags, name);
    arena pool = {0};

    if (typed == NULL || (slice_to_integer(out, slice_of(typed)) && *out >= least && *out <= most))
        return STATUS_OK;
    error_write(err, "%s takes a whole number from %lld to %lld, not \"%.*s\"",
                flag_spelling(name, &pool), (long long)least, (long long)most,
                SLICE_ARGUMENTS(slice_excerpt(slice_of(typed))));
    arena_free(&pool);
    return STATUS_INVALID;
}
