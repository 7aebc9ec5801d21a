#include "cli/command.h"
#include "cli/output.h"
#include "cli/replica_news.h"
#include "cli/table.h"
#include "release/key_warnings.h"
#include "store/keys.h"

/* From a flag that may be repeated, and may have commas. NULL if it was not given. An empty name
 * stays, to be refused: it must not quietly mean all. */
static json_object *names_of(json_object *given)
{
    json_object *names = given != NULL ? json_object_new_array() : NULL;

    for (size_t i = 0; i < listed_count(given); i++) {
        for (slice rest = json_slice(listed_item(given, i)), name; slice_split(&name, &rest, ',');)
            json_object_array_add(names, json_new_slice(slice_trim(name)));
    }
    return names;
}

static void print_warnings(const catalog_address *address, const key_request *terms)
{
    json_object *warnings = key_warnings_find(address, terms);

    for (size_t i = 0; i < json_length(warnings); i++)
        output_note("warning: %s", json_object_get_string(json_object_array_get_idx(warnings, i)));
    json_object_put(warnings);
}

static status name_flag(status failure, error *err)
{
    if (strcmp(err->parameter, "filter") == 0 || strcmp(err->parameter, "expires") == 0)
        error_prefix(err, "--%s: ", err->parameter);
    return failure;
}

static status create_key(json_object **report, buffer *page, const invocation *call, error *err)
{
    const char *role = json_member_string(call->flags, "role");

    if (role == NULL)
        return error_set(err, STATUS_INVALID, "a key needs --role search, write or admin");

    key_request wanted = {
        .name = json_member_string(call->flags, "name"),
        .catalogs = names_of(json_member(call->globals, "catalog")),
        .channels = names_of(json_member(call->flags, "channel")),
        .sources = names_of(json_member(call->flags, "source")),
        .filter = json_member_string(call->flags, "filter"),
        .rate_limit = json_member_string(call->flags, "rate_limit"),
    };
    status result;

    if ((result = key_role_parse(&wanted.role, slice_of(role), err)) == STATUS_OK &&
        (result = key_expiry_parse(&wanted.expires_at, json_member_string(call->flags, "expires"),
                                   err)) == STATUS_OK)
        result = keys_create(report, call->address.data_folder, &wanted, err);
    if (result == STATUS_OK)
        print_warnings(&call->address, &wanted);
    json_object_put(wanted.catalogs);
    json_object_put(wanted.channels);
    json_object_put(wanted.sources);
    if (result != STATUS_OK)
        return name_flag(result, err);
    json_set_string(call->made, "id", json_member_string(*report, "id"));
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
        {"expires_at", "Expires", COLUMN_OPTIONAL},
        {"channels", "Channels", COLUMN_CUT | COLUMN_OPTIONAL},
        {"sources", "Sources", COLUMN_CUT | COLUMN_OPTIONAL},
        {"rate_limit", "Rate limit", COLUMN_OPTIONAL},
        {"filter", "Filter", COLUMN_CUT | COLUMN_OPTIONAL},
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
    error err = {0};

    if (invocation_is_action(call, "create", 0))
        result = create_key(&report, &page, call, &err);
    else if (invocation_is_action(call, "list", 0) && !has_flags)
        result = list_keys(&report, &page, call, &err);
    else if (invocation_is_action(call, "revoke", 1) && !has_flags)
        result = revoke_key(&report, &page, call, &err);
    else
        result = error_set(&err, STATUS_INVALID,
                           "use `keys create --role ROLE`, `keys list` or `keys revoke ID`");
    return replica_news_send(call, command_finish(call, result, report, &page, &err));
}

static const flag flags[] = {
    {"role", FLAG_VALUE, "search|write|admin", "What a new key may do."},
    {"name", FLAG_VALUE, "TEXT", "What a new key is for, to know it in the list."},
    {"channel", FLAG_REPEATED, "NAME",
     "A channel whose prices it opens, or * for all. Default: the public ones."},
    {"source", FLAG_REPEATED, "NAME", "A source that it may read and write. Default: all."},
    {"filter", FLAG_VALUE, "CONDITION", "A search key sees only the offers that pass."},
    {"expires", FLAG_VALUE, "WHEN", "When it stops working, such as 90d or 2030-06-01."},
    {"rate_limit", FLAG_VALUE, "N/TIME", "The most requests, such as 100/s or 6000/m."},
    {0},
};

static const char *const examples[] = {
    "keys create --role admin --name deploys",
    "keys create --role search --catalog germany",
    "keys create --role search --channel acme --expires 90d --rate-limit 100/s",
    "keys list",
    "keys revoke 3f9a1c0b7e42",
    NULL,
};

const command keys_command = {
    .name = "keys",
    .operands = "create | list | revoke ID",
    .summary = "Manage the keys of the HTTP API.",
    .description = "A key is shown once and stored hashed. It opens every catalog unless it was "
                   "made with --catalog, which takes several names with commas. A running server "
                   "follows within a second.",
    .flags = flags,
    .examples = examples,
    .run = run_keys,
};
