/* The commands that search as a shopper does. */
#include "base/clock.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/search_page.h"
#include "cli/terminal.h"
#include "cli/values_page.h"
#include "search/response_shape.h"
#include "search/service.h"
#include "store/config.h"

#include <unistd.h>

typedef status (*answer_maker)(buffer *out, search_service *service, const read_request *request,
                               error *err);
typedef void (*page_writer)(buffer *out, json_object *answer, json_object *parameters,
                            size_t columns);

static status print_answer(const invocation *call, slice text, page_writer write_page, error *err)
{
    buffer page = {0};
    json_object *answer;
    status result = json_parse(&answer, text, err);

    if (result != STATUS_OK)
        return result;

    json_object *warnings = json_member(answer, "warnings");

    if (call->wants_json) {
        buffer_append(&page, text);
        buffer_append_byte(&page, '\n');
    } else {
        write_page(&page, answer, call->flags, terminal_columns(STDOUT_FILENO));
    }
    output_send(&page);
    for (size_t i = 0; i < json_length(warnings); i++)
        output_note("warning: %s", json_object_get_string(json_object_array_get_idx(warnings, i)));
    json_object_put(answer);
    return STATUS_OK;
}

/* That of a shopper without a key, and in no version. */
static status load_shape(response_shape *out, const catalog_address *address, error *err)
{
    json_object *section = NULL;
    catalog *store;
    status result =
        catalog_open(&store, address->data_folder, slice_of(address->name), CATALOG_EXISTING, err);

    if (result == STATUS_OK && (result = config_read(&section, store, "api", err)) == STATUS_OK)
        result = shape_settings_compile(&out->settings, section, err);
    if (out->settings != NULL && out->settings->warning != NULL)
        output_note("warning: %s", out->settings->warning);
    json_object_put(section);
    response_shape_set_flags(out, slice_of(getenv(ENVIRONMENT_VARIABLE)), SLICE(""), SLICE(""));
    catalog_close(store);
    return result;
}

static exit_status ask(const invocation *call, answer_maker make_answer, page_writer write_page)
{
    response_shape shape = {0};
    const read_request request = {
        .catalog = slice_of(call->address.name),
        .parameters = call->flags,
        .is_operator = true,
        .now = clock_now(),
        .shape = &shape,
    };
    search_service *service = NULL;
    buffer answer = {0};
    error err;
    status result = invocation_add_words(call, &err);

    if (result == STATUS_OK)
        result = load_shape(&shape, &call->address, &err);
    if (result == STATUS_OK)
        result = search_service_open(&service, call->address.data_folder, &err);
    if (result == STATUS_OK)
        result = make_answer(&answer, service, &request, &err);
    if (result == STATUS_OK)
        result = print_answer(call, buffer_slice(&answer), write_page, &err);
    if (service != NULL)
        search_service_close(service);
    response_shape_free(&shape);
    buffer_free(&answer);
    return result == STATUS_OK ? EXIT_DONE : command_fail(result, &err);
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
    if (json_member(call->flags, "facet_query") != NULL)
        return ask(call, search_one_facet, facet_page_write);
    return ask(call, search_run, search_page_write);
}

static exit_status run_suggest(const invocation *call)
{
    return ask(call, search_suggest, suggestions_page_write);
}

static const flag flags[] = {
    {"facet_query", FLAG_PARAMETER, "TEXT",
     "Instead of hits, list the values of the one field in --facets that match."},
    {0},
};

static const char *const examples[] = {
    "search running shoes --facets brand,size,price",
    "search --filter 'category = \"TV\" AND price <= 500' --sort price:asc",
    "search headphones --filter 'brand IN [\"Sony\", \"LG\"]' --json",
    "search shirt --group none --fields title,color,size,price",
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
