#include "cli/command.h"
#include "cli/table.h"
#include "store/audit_log.h"

static exit_status run_audit(const invocation *call)
{
    static const table_member members[] = {
        {"number", "Number", COLUMN_RIGHT},
        {"at", "When", COLUMN_PLAIN},
        {"who", "Who", COLUMN_CUT},
        {"catalog", "Catalog", COLUMN_CUT},
        {"outcome", "Outcome", COLUMN_PLAIN},
        {"action", "What", COLUMN_CUT},
        {0},
    };
    audit_request wanted = {json_member_string(call->globals, "catalog"), true,
                            .limit = AUDIT_PAGE};
    json_object *report = NULL;
    buffer page = {0};
    status result;
    error err;

    if ((result = invocation_integer(&wanted.before, call, "before", 1, INT32_MAX, &err)) ==
            STATUS_OK &&
        (result = invocation_integer(&wanted.limit, call, "limit", 1, AUDIT_KEPT, &err)) ==
            STATUS_OK)
        result = audit_log_read(&report, call->address.data_folder, &wanted, &err);
    if (json_length(json_member(report, "entries")) > 0)
        table_write_objects(&page, members, json_member(report, "entries"));
    else
        buffer_append_string(&page, "The audit log has no such entries.\n");
    return command_finish(call, result, report, &page, &err);
}

static const flag flags[] = {
    {"limit", FLAG_VALUE, "N", "How many entries to show. Default: 50."},
    {"before", FLAG_VALUE, "NUMBER", "Only the entries before this one."},
    {0},
};

static const char *const examples[] = {
    "audit",
    "audit --catalog germany --limit 200 --json",
    NULL,
};

const command audit_command = {
    .name = "audit",
    .summary = "Show who changed what, and when.",
    .description = "It lists the administrative changes of commands and admin keys, newest first, "
                   "for every catalog unless --catalog names one.",
    .flags = flags,
    .examples = examples,
    .run = run_audit,
};
