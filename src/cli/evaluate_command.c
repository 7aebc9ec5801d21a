#include "base/clock.h"
#include "cli/command.h"
#include "cli/config_file.h"
#include "cli/evaluation_page.h"
#include "cli/output.h"
#include "search/evaluation.h"

enum { USUAL_DEPTH = 10, GREATEST_DEPTH = 1000 };

/* The file is a configuration, or that section of one alone. */
static status read_candidate(json_object **out, const char *path, error *err)
{
    json_object *document = NULL;
    json_object *section = NULL;
    status result = config_file_read(&document, path, err);

    if (result != STATUS_OK)
        return result;
    if (!json_object_object_get_ex(document, SEARCH_SECTION, &section))
        section = document;
    else if (json_object_object_length(document) > 1 + (json_member(document, "revision") != NULL))
        output_note("Only the section `search` of %s is tried.", path);
    *out = section != NULL ? json_object_get(section) : json_object_new_object();
    json_object_put(document);
    if ((result = search_settings_check(*out, err)) != STATUS_OK)
        error_prefix(err, "%s: ", path);
    return result;
}

static json_object *search_parameters_of(const invocation *call)
{
    static const char *const passed_on[] = {"channel", "filter", "group", "match", "relax"};
    json_object *parameters = json_object_new_object();

    for (size_t i = 0; i < COUNT_OF(passed_on); i++)
        json_object_object_add(parameters, passed_on[i],
                               json_object_get(json_member(call->flags, passed_on[i])));
    return parameters;
}

static status measure(json_object **report, const invocation *call,
                      const evaluation_options *options, error *err)
{
    const read_request request = {slice_of(call->address.name), search_parameters_of(call),
                                  .is_operator = true, .now = clock_now()};
    search_service *service;
    status result = search_service_open(&service, call->address.data_folder, err);

    if (result == STATUS_OK) {
        result = evaluation_run(report, service, &request, options, err);
        search_service_close(service);
    }
    json_object_put(request.parameters);
    return result;
}

static status evaluate(json_object **report, const invocation *call, error *err)
{
    const char *config = json_member_string(call->flags, "config");
    judgments table = {0};
    evaluation_options options = {&table, .against = SEARCH_LATEST};
    int64_t depth = USUAL_DEPTH;
    status result;

    if (call->operands.count != 1)
        return error_set(err, STATUS_INVALID,
                         "evaluate takes one file, as in `aisle evaluate judgments.csv`");
    if ((result = invocation_integer(&depth, call, "k", 1, GREATEST_DEPTH, err)) == STATUS_OK &&
        (result = invocation_integer(&options.against, call, "against", 0, INT32_MAX, err)) ==
            STATUS_OK &&
        (config == NULL ||
         (result = read_candidate(&options.candidate, config, err)) == STATUS_OK) &&
        (result = judgments_read(
             &table, call->operands.items[0], json_member_string(call->flags, "encoding"),
             json_slice(json_member(call->flags, "source")), err)) == STATUS_OK) {
        options.depth = (size_t)depth;
        result = measure(report, call, &options, err);
    }
    json_object_put(options.candidate);
    judgments_free(&table);
    return result;
}

static exit_status run_evaluate(const invocation *call)
{
    json_object *report = NULL;
    buffer page = {0};
    error err;
    status result = evaluate(&report, call, &err);

    if (result == STATUS_OK)
        evaluation_page_write(&page, report);
    output_warnings(json_member(report, "warnings"));
    return command_finish(call, result, report, &page, &err);
}

static const flag flags[] = {
    {"k", FLAG_VALUE, "N", "How many hits of each query count. Default: 10."},
    {"config", FLAG_VALUE, "FILE", "Try this section `search` against the live one."},
    {"against", FLAG_VALUE, "REVISION", "Compare with the section as it was at that revision."},
    {"source", FLAG_VALUE, "NAME", "Whose ids they are, in rows that name no source."},
    {"encoding", FLAG_VALUE, "NAME", "The file's encoding, if it is not Unicode."},
    {"channel", FLAG_VALUE, "NAME", "The channel to search on."},
    {"filter", FLAG_VALUE, "CONDITION", "A filter for every search."},
    {"group", FLAG_VALUE, "product|none", "Whether to judge products or offers."},
    {"match", FLAG_VALUE, "all|any", "Whether an offer needs all the words, or any of them."},
    {"relax", FLAG_BOOLEAN, "[true|false]", "With false, never loosen a search."},
    {0},
};

static const char *const examples[] = {
    "evaluate judgments.csv",
    "evaluate judgments.csv --config candidate.yaml",
    "evaluate judgments.csv --against 12 --k 24 --json",
    NULL,
};

const command evaluate_command = {
    .name = "evaluate",
    .operands = "JUDGMENTS.csv|-",
    .summary = "Measure the ranking against rated hits.",
    .description =
        "The file has the columns query, id and rating. It gives NDCG, recall and the "
        "share of queries that find nothing and, with --config or --against, the queries "
        "that a change helps or hurts. Nothing is applied.",
    .flags = flags,
    .examples = examples,
    .run = run_evaluate,
};
