#include "cli/audit_trail.h"

#include "base/url.h"
#include "cli/output.h"
#include "store/audit_log.h"
#include "store/keys.h"

static const struct {
    const char *command;
    const char *action; /* its first operand, or NULL for any */
    bool is_of_folder;
} changing[] = {
    {"import", NULL, false},
    {"approve", NULL, false},
    {"reject", NULL, false},
    {"rollback", NULL, false},
    {"reindex", NULL, false},
    {"publish", NULL, false},
    {"reconcile", NULL, false},
    {"apply", NULL, false},
    {"sources", "remove", false},
    {"dead-letters", "replay", false},
    {"dead-letters", "discard", false},
    {"jobs", "resend", false},
    {"pricing", "restore", false},
    {"rates", "update", false},
    {"rates", "approve", false},
    {"popularity", "update", false},
    {"fixed-prices", "load", false},
    {"fixed-prices", "clear", false},
    {"events", "expire", false},
    {"pages", "put", false},
    {"pages", "delete", false},
    {"keys", "create", true},
    {"keys", "revoke", true},
    {"restore", NULL, true},
    {"resume", NULL, true},
};

static bool changes(bool *is_of_folder, const invocation *call)
{
    const char *first = call->operands.count > 0 ? call->operands.items[0] : "";

    *is_of_folder = true;
    if (call->command == &verify_command)
        return invocation_is_on(call, "repair");
    if (json_member(call->flags, "slice") != NULL)
        return false; /* a slice of `publish` only reads the data folder */
    for (size_t i = 0; i < COUNT_OF(changing); i++) {
        *is_of_folder = changing[i].is_of_folder;
        if (strcmp(changing[i].command, call->command->name) == 0 &&
            (changing[i].action == NULL || strcmp(changing[i].action, first) == 0))
            return !invocation_is_on(call, "dry_run");
    }
    return false;
}

/* A key is cut to its id, and a URL to its origin, since even its path may be a secret. */
static void append_word(buffer *out, const char *word)
{
    const char *key = strstr(word, KEY_PREFIX);
    char *origin = url_has_scheme(word) ? url_origin(word) : NULL;

    if (origin != NULL)
        buffer_printf(out, " %s/...", origin);
    else if (key != NULL && strlen(key) > KEY_HASH_LENGTH)
        buffer_printf(out, " %.*s", SLICE_ARGUMENTS(key_id_of(slice_of(key))));
    else
        buffer_printf(out, " %s", word);
    free(origin);
}

static void append_flags(buffer *out, json_object *flags)
{
    arena pool = {0};

    json_object_object_foreach (flags, name, value) {
        bool is_switch = json_object_is_type(value, json_type_boolean);

        if (is_switch && json_object_get_boolean(value))
            append_word(out, flag_spelling(name, &pool));
        for (size_t i = 0; !is_switch && i < listed_count(value); i++) {
            append_word(out, flag_spelling(name, &pool));
            append_word(out, json_object_get_string(listed_item(value, i)));
        }
    }
    arena_free(&pool);
}

void audit_trail_record(const invocation *call, exit_status outcome)
{
    static const char *const outcomes[] = {
        [EXIT_DONE] = "done", [EXIT_FAILED] = "failed", [EXIT_HELD] = "held"};
    const char *named = json_member_string(call->globals, "catalog");
    buffer action = {0};
    bool is_of_folder;
    error err;

    if (outcome == EXIT_WRONG_USAGE || !changes(&is_of_folder, call))
        return;
    buffer_append_string(&action, call->command->name);
    for (size_t i = 0; i < call->operands.count; i++)
        append_word(&action, call->operands.items[i]);
    if (is_of_folder && named != NULL)
        buffer_printf(&action, " --catalog %s", named);
    append_flags(&action, call->flags);
    json_object_object_foreach (call->made, name, value)
        buffer_printf(&action, " (%s %s)", name, json_object_get_string(value));

    char *who = string_format("user %s", invocation_user());
    const audit_entry entry = {is_of_folder ? NULL : call->address.name, who, buffer_slice(&action),
                               outcomes[outcome]};

    if (audit_log_add(call->address.data_folder, &entry, &err) != STATUS_OK &&
        outcome != EXIT_FAILED)
        output_complain(err.message);
    buffer_free(&action);
    free(who);
}
