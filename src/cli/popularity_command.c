#include "cli/command.h"
#include "cli/output.h"
#include "cli/table.h"
#include "release/popularity.h"
#include "release/schema_config.h"

#include <inttypes.h>

static void write_state(buffer *page, json_object *report, item_noun noun)
{
    json_object *changed = json_member(report, "changed");

    if (!json_object_get_boolean(json_member(report, "enabled")))
        buffer_append_string(page, "Popularity from events is off: search.popularity.enabled is "
                                   "false.\n");
    if (json_member_integer(report, "version") == 0) {
        buffer_append_string(page, changed != NULL
                                       ? "There are no events that count; send some to /events.\n"
                                       : "There are no scores yet; send events, and wait for the "
                                         "server's schedule or run `aisle popularity update`.\n");
        return;
    }
    buffer_printf(page, "Version %" PRId64 "%s, for %s: scores for ",
                  json_member_integer(report, "version"),
                  changed != NULL && !json_object_get_boolean(changed) ? " (unchanged)" : "",
                  json_member_string(report, "computed_for"));
    count_write(page, json_member_integer(report, "offers"), noun.one);
    buffer_append_string(page, " and ");
    count_write(page, json_member_integer(report, "queries"), "search text");
    buffer_append_string(page, ".\n");
}

static void write_table(buffer *page, const table_member *members, json_object *rows)
{
    if (json_length(rows) == 0)
        return;
    buffer_append_byte(page, '\n');
    table_write_objects(page, members, rows);
}

static void write_page(buffer *page, json_object *report, item_noun noun)
{
    static const table_member of_offers[] = {
        {"source", "Source", COLUMN_CUT},
        {"id", "Id", COLUMN_CUT},
        {"title", "Title", COLUMN_CUT},
        {"score", "Score", COLUMN_RIGHT},
        {"popularity", "Popularity", COLUMN_RIGHT},
        {0},
    };
    static const table_member of_queries[] = {
        {"q", "Query", COLUMN_CUT},
        {"score", "Score", COLUMN_RIGHT},
        {0},
    };

    write_state(page, report, noun);
    write_table(page, of_offers, json_member(report, "top_offers"));
    write_table(page, of_queries, json_member(report, "top_queries"));
}

static exit_status run_popularity(const invocation *call)
{
    const char *at = json_member_string(call->flags, "at");
    int64_t limit = POPULARITY_USUAL_LIMIT;
    json_object *report = NULL;
    buffer page = {0};
    error err;
    status result = invocation_integer(&limit, call, "limit", 0, POPULARITY_MOST_LIMIT, &err);
    const popularity_update_options options = {at, (size_t)limit, NULL};

    if (result != STATUS_OK)
        return command_fail(result, &err);
    if (invocation_is_action(call, "update", 0))
        result = popularity_update(&report, &call->address, &options, &err);
    else if (call->operands.count == 0 && at == NULL)
        result = popularity_show(&report, &call->address, options.limit, &err);
    else
        result =
            error_set(&err, STATUS_INVALID, "use `popularity` or `popularity update [--at TIME]`");
    if (json_member(report, "error") != NULL)
        output_note("aisle: the scores are not in use; run `aisle popularity update`: %s",
                    json_member_string(report, "error"));
    if (result == STATUS_OK)
        write_page(&page, report, schema_config_noun(&call->address));
    return command_finish(call, result, report, &page, &err);
}

static const flag flags[] = {
    {"at", FLAG_VALUE, "TIME", "With update: compute the scores for that moment. Default: now."},
    {"limit", FLAG_VALUE, "N", "How many offers and queries to list, up to 1000. Default: 10."},
    {0},
};

const command popularity_command = {
    .name = "popularity",
    .operands = "[update]",
    .summary = "Show or compute popularity from events.",
    .description = "Views, clicks, click-outs and purchases give each offer a score that decays "
                   "with time, and that is added to its own `popularity`. A server computes it by "
                   "search.popularity.schedule, and `update` does so now.",
    .flags = flags,
    .examples = (const char *const[]){"popularity", "popularity update",
                                      "popularity update --at 2027-06-01", NULL},
    .run = run_popularity,
};
