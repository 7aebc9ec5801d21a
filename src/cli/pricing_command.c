#include "base/yaml_json.h"
#include "cli/command.h"
#include "cli/table.h"
#include "release/pricing_edit.h"
#include "release/pricing_history.h"

#include <inttypes.h>

static status read_version(int64_t *out, const invocation *call, error *err)
{
    if (slice_to_integer(out, slice_of(call->operands.items[1])))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "a version is a number; `aisle pricing history` lists them");
}

static status list_versions(json_object **report, buffer *page, const invocation *call, error *err)
{
    static const table_member members[] = {
        {"version", "Version", COLUMN_RIGHT},
        {"created_at", "Time", COLUMN_PLAIN},
        {"author", "Author", COLUMN_CUT},
        {"cause", "Change", COLUMN_CUT},
        {0},
    };
    int64_t limit = PRICING_HISTORY_PAGE;
    int64_t before = 0;
    status result;

    if ((result = invocation_integer(&limit, call, "limit", 1, PRICING_HISTORY_LONGEST_PAGE,
                                     err)) != STATUS_OK ||
        (result = invocation_integer(&before, call, "before", 1, INT32_MAX, err)) != STATUS_OK ||
        (result = pricing_history_list(report, &call->address, before, limit, err)) != STATUS_OK)
        return result;
    if (json_length(json_member(*report, "versions")) > 0)
        table_write_objects(page, members, json_member(*report, "versions"));
    else
        buffer_append_string(page,
                             "There are no versions; `aisle apply` loads a section `pricing`.\n");
    return STATUS_OK;
}

static status show_version(json_object **report, buffer *page, const invocation *call, error *err)
{
    int64_t version;
    status result;

    if ((result = read_version(&version, call, err)) != STATUS_OK ||
        (result = pricing_history_read(report, &call->address, version, err)) != STATUS_OK)
        return result;

    json_object *document = json_object_new_object();

    json_object_object_add(document, "pricing", json_object_get(json_member(*report, "pricing")));
    yaml_write(page, document);
    json_object_put(document);
    return STATUS_OK;
}

static status restore_version(json_object **report, buffer *page, const invocation *call,
                              error *err)
{
    pricing_edit edit = {EDIT_RESTORE, .author = invocation_user()};
    edit_outcome outcome = {0};
    status result = read_version(&edit.version, call, err);

    if (result == STATUS_OK)
        result = pricing_edit_run(&outcome, &call->address, &edit, err);
    *report = json_object_new_object();
    json_set_integer(*report, "version", outcome.version);
    json_set_integer(*report, "restored", edit.version);
    buffer_printf(page, "The rules of version %" PRId64 " are live, as version %" PRId64 ".\n",
                  edit.version, outcome.version);
    json_object_put(outcome.value);
    return result;
}

static exit_status run_pricing(const invocation *call)
{
    bool has_flags = json_object_object_length(call->flags) > 0;
    json_object *report = NULL;
    buffer page = {0};
    status result;
    error err;

    if (invocation_is_action(call, "history", 0))
        result = list_versions(&report, &page, call, &err);
    else if (invocation_is_action(call, "show", 1) && !has_flags)
        result = show_version(&report, &page, call, &err);
    else if (invocation_is_action(call, "restore", 1) && !has_flags)
        result = restore_version(&report, &page, call, &err);
    else
        result =
            error_set(&err, STATUS_INVALID,
                      "use `pricing history`, `pricing show VERSION` or `pricing restore VERSION`");
    return command_finish(call, result, report, &page, &err);
}

static const flag flags[] = {
    {"limit", FLAG_VALUE, "N", "How many versions to list. Default: 100."},
    {"before", FLAG_VALUE, "VERSION", "List those before this one."},
    {0},
};

const command pricing_command = {
    .name = "pricing",
    .operands = "history | show VERSION | restore VERSION",
    .summary = "List, read and restore versions of the price rules.",
    .description = "Restoring makes a new version with the old channels and rules. Fetched rates, "
                   "fixed prices, `deliver` and `rates.fetch` stay as they are.",
    .flags = flags,
    .examples =
        (const char *const[]){"pricing history", "pricing show 12", "pricing restore 12", NULL},
    .run = run_pricing,
};
