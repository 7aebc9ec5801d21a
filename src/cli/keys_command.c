#include "cli/command.h"
#include "cli/output.h"
#include "cli/table.h"
#include "store/keys.h"

static status create_key(json_object **report, buffer *page, const invocation *call, error *err)
{
    const char *role = json_member_string(call->flags, "role");
    key_request wanted = {
        .catalog = json_member_string(call->globals, "catalog"),
        .name = json_member_string(call->flags, "name"),
    };
    status result;

    if (role == NULL)
        return error_set(err, STATUS_INVALID, "a key needs --role search, write or admin");
    if ((result = key_role_parse(&wanted.role, slice_of(role), err)) != STATUS_OK ||
        (result = keys_create(report, call->address.data_folder, &wanted, err)) != STATUS_OK)
        return result;
    buffer_printf(page, "%s\n", json_member_string(*report, "key"));
    if (!call->wants_json)
        output_note("This %s key has the id %s. Keep it now: it cannot be shown again.",
                    key_role_name(wanted.role), json_member_string(*report, "id"));
    return STATUS_OK;
}

static status list_keys(json_object **report, buffer *page, const invocation *call, error *err)
{
    static const table_member members[] = {
        {"id", "Id", COLUMN_PLAIN},
        {"role", "Role", COLUMN_PLAIN},
        {"created_at", "Created", COLUMN_PLAIN},
        {"catalog", "Only for", COLUMN_CUT | COLUMN_OPTIONAL},
        {"name", "Name", COLUMN_CUT | COLUMN_OPTIONAL},
        {0},
    };
    json_object *keys;
    status result = keys_list(&keys, call->address.data_folder, err);

    *report = json_object_new_object();
    json_object_object_add(*report, "keys", keys);
    if (json_length(keys) > 0)
        table_write_objects(page, members, keys);
    else
        buffer_append_string(page, "There are no keys; `aisle keys create` makes one.\n");
    return result;
}

static status revoke_key(json_object **report, buffer *page, const invocation *call, error *err)
{
    status result =
        keys_revoke(report, call->address.data_folder, slice_of(call->operands.items[1]), err);

    if (result == STATUS_OK)
        buffer_printf(page, "Key %s is revoked.\n", json_member_string(*report, "id"));
    return result;
}

static exit_status run_keys(const invocation *call)
{
    bool has_flags = json_object_object_length(call->flags) > 0;
    json_object *report = NULL;
    buffer page = {0};
    status result;
    error err;

    if (invocation_is_action(call, "create", 0))
        result = create_key(&report, &page, call, &err);
    else if (invocation_is_action(call, "list", 0) && !has_flags)
        result = list_keys(&report, &page, call, &err);
    else if (invocation_is_action(call, "revoke", 1) && !has_flags)
        result = revoke_key(&report, &page, call, &err);
    else
        result = error_set(&err, STATUS_INVALID,
                           "use `keys create --role ROLE`, `keys list` or `keys revoke ID`");
    return command_finish(call, result, report, &page, &err);
}

static const flag flags[] = {
    {"role", FLAG_VALUE, "ROLE", "What a new key may do: search, write or admin."},
    {"name", FLAG_VALUE, "TEXT", "What a new key is for, to know it in the list."},
    {0},
};

static const char *const examples[] = {
    "keys create --role admin --name deploys",
    "keys create --role search --catalog germany",
    "keys list",
    "keys revoke 3f9a1c0b7e42",
    NULL,
};

const command keys_command = {
    .name = "keys",
    .operands = "create | list | revoke ID",
    .summary = "Manage the keys of the HTTP API.",
    .description = "A key is shown once and stored hashed. It opens every catalog unless it was "
                   "made with --catalog. A running server follows within a second.",
    .flags = flags,
    .examples = examples,
    .run = run_keys,
};
