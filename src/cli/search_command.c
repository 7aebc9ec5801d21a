/* The commands that search as a shopper does. */
#include "cli/search_page.h"
#include "cli/shopper_read.h"
#include "cli/values_page.h"
#include "release/schema_config.h"

static exit_status ask(const invocation *call, answer_maker make_answer, page_writer write_page)
{
    error err;
    status result = invocation_add_words(call, &err);

    return result == STATUS_OK ? shopper_read_run(call, make_answer, write_page)
                               : command_fail(result, &err);
}

/* The field that HTTP has in the path is in --facets. */
static status search_one_facet(buffer *out, search_service *service, const read_request *request,
                               error *err)
{
    json_object *named = json_object_get(json_member(request->parameters, "facets"));
    slice name = slice_trim(json_slice(named));
    status result;

    json_object_object_del(request->parameters, "facets");
    if (name.length == 0 || memchr(name.data, ',', name.length) != NULL)
        result = error_set(err, STATUS_INVALID,
                           "--facet-query searches one facet; name it, as in --facets brand");
    else
        result = search_facet_values(out, service, request, name, err);
    json_object_put(named);
    return result;
}

static exit_status run_search(const invocation *call)
{
    bool of_records = schema_config_holds_records(&call->address);

    if (json_member(call->flags, "facet_query") != NULL)
        return ask(call, search_one_facet,
                   of_records ? facet_page_write_records : facet_page_write);
    return ask(call, search_run, of_records ? search_page_write_records : search_page_write);
}

static exit_status run_suggest(const invocation *call)
{
    return ask(call, search_suggest,
               schema_config_holds_records(&call->address) ? suggestions_page_write_records
                                                           : suggestions_page_write);
}

static const flag flags[] = {
    {"facet_query", FLAG_PARAMETER, "TEXT",
     "Instead of hits, list the values of the one field in --facets that match."},
    {"show_request", FLAG_SWITCH, NULL,
     "Instead of the answer, print what is sent to the catalog's cluster for it."},
    {0},
};

static const char *const examples[] = {
    "search running shoes --facets brand,size,price",
    "search --filter 'category = \"TV\" AND price <= 500' --sort price:asc",
    "search headphones --filter 'brand IN [\"Sony\", \"LG\"]' --json",
    "search shirt --group none --fields title,color,size,price",
    "search --catalog stores --near 52.52,13.405 --radius 5km",
    "search headphones --facets brand --facet-query so",
    NULL,
};

const command search_command = {
    .name = "search",
    .operands = "[TEXT]...",
    .summary = "Search the catalog as a shopper would.",
    .description = "The options are the parameters of the HTTP API, and --json prints its answer. "
                   "Lists have commas.",
    .flags = flags,
    .parameters = search_parameters,
    .examples = examples,
    .run = run_search,
};

static const char *const suggest_examples[] = {
    "suggest running sh",
    "suggest sh --filter 'category = \"Sports\"' --limit 10 --json",
    NULL,
};

const command suggest_command = {
    .name = "suggest",
    .operands = "[TEXT]...",
    .summary = "Show what a search box would suggest.",
    .description = "Completions of the last word, popular queries, brands and categories, each "
                   "with how much it finds. Without text, the top ones of the last three.",
    .parameters = suggest_parameters,
    .examples = suggest_examples,
    .run = run_suggest,
};
