/* A snapshot's notes are {"report": ..., "rejected": [...], "files": [...]}. */
#include "feed/location_columns.h"
#include "feed/staging.h"

enum { MOST_COLUMNS_SHOWN = 200 };

/* Empty for a column that is left out. */
static void write_meaning(buffer *out, const column *meaning, const column_contest *contest,
                          const char *prefix)
{
    for (role_set roles = contest_roles_won(contest, meaning); roles != 0;)
        buffer_printf(out, "%s%s", out->length > 0 ? ", " : "", role_name(role_set_take(&roles)));
    if (out->length > 0)
        return;
    if (meaning->duty >= DUTY_PAIR_NAME && meaning->duty <= DUTY_PAIRS)
        buffer_append_string(out, "attributes");
    else if ((meaning->traits & TRAIT_HIDDEN) == 0)
        buffer_printf(out, "%s%.*s", prefix, SLICE_ARGUMENTS(meaning->attribute));
}

/* Of a row for one store, only the key, the store and its stock are read. */
static void keep_meaning_by_store(buffer *text, const column *meaning, slice name,
                                  const recipe *rules)
{
    if (mapping_gives(rules, name, &rules->join))
        return;
    buffer_clear(text);
    if (meaning->store_rank > 0 || (meaning->roles & ROLES_OF_STOCK) != 0)
        buffer_append_string(text, role_name(ROLE_STOCK_BY_LOCATION));
}

void staging_describe_mapping(json_object *described, staging *job)
{
    const mapping *compiled = &job->workers[0].columns;
    slice_list names = staging_names(job);
    column_contest contest = {0};
    buffer text = {0};

    stage_worker_update_columns(&job->workers[0]);
    for (size_t i = 0; i < compiled->columns.count; i++) {
        if (compiled->columns.items[i].origin == ORIGIN_FEED)
            contest_enter(&contest, &compiled->columns.items[i]);
    }
    for (role_set roles = recipe_derived_roles(&job->rules); roles != 0;) {
        role which = role_set_take(&roles);

        json_set_string(described,
                        arena_printf(&job->pool, "(%s)", job->rules.dialect->derived_from[which]),
                        role_name(which));
    }
    for (size_t i = 0; i < MINIMUM(compiled->columns.count, MOST_COLUMNS_SHOWN); i++) {
        buffer_clear(&text);
        write_meaning(&text, &compiled->columns.items[i], &contest,
                      recipe_is_for_records(&job->rules) ? "" : NAME_OF_ATTRIBUTE);
        if (mapping_is_by_store(compiled))
            keep_meaning_by_store(&text, &compiled->columns.items[i], names.items[i], &job->rules);
        if (compiled->columns.items[i].origin == ORIGIN_FEED)
            json_set_string(described, arena_copy(&job->pool, names.items[i]).data,
                            text.length > 0 ? buffer_string(&text) : NULL);
    }
    buffer_free(&text);
}

static json_object *list_messages(staging *job)
{
    json_object *messages = findings_messages(&job->total.found, job->files);

    staging_add_hints(messages, job);
    return messages;
}

static json_object *make_report(staging *job)
{
    const tally *total = &job->total;
    json_object *report = json_object_new_object();
    json_object *currencies = json_object_new_object();
    uint64_t priced = 0;

    for (size_t i = 0; i < total->gathered.currencies.count; i++) {
        currency_count counted = total->gathered.currencies.items[i];

        if (counted.offers > 0)
            json_set_integer(currencies, currency_name(counted.unit).letters,
                             (int64_t)counted.offers);
        priced += counted.offers;
    }
    json_set_string(report, "format", job->format);
    json_set_string(report, "dialect", job->rules.dialect->name);
    json_set_integer(report, "offers", (int64_t)job->offers);
    json_set_integer(report, "rejected", (int64_t)findings_rejected(&total->found));
    json_set_integer(report, "unpublished", (int64_t)total->unpublished);
    json_set_integer(report, "dropped", (int64_t)total->dropped);
    json_set_integer(report, "duplicates", (int64_t)total->found.counts[FAULT_DUPLICATE]);
    json_set_integer(report, "unpriced",
                     recipe_is_for_records(&job->rules) ? 0 : (int64_t)(job->offers - priced));
    json_set_integer(report, "warnings", (int64_t)findings_warnings(&total->found));
    json_object_object_add(report, "currencies", currencies);
    json_object_object_add(report, "messages", list_messages(job));
    staging_describe_mapping(json_add_object(report, "mapping"), job);
    return report;
}

status staging_finish_with_report(json_object **report, staging *job, error *err)
{
    json_object *notes = json_object_new_object();
    json_object *files = json_add_array(notes, "files");

    for (size_t i = 0; i < job->files.count; i++)
        json_object_array_add(files, json_new_slice(job->files.items[i]));
    json_object_object_add(notes, "report", make_report(job));
    json_object_object_add(notes, "rejected",
                           findings_rejected_rows(&job->total.found, job->files,
                                                  json_member(job->earlier_notes, "rejected")));

    status result = staging_finish_snapshot(job, json_text(notes), err);

    if (result == STATUS_OK)
        *report = json_object_get(json_member(notes, "report"));
    json_object_put(notes);
    return result;
}
