#include "api/parameters.h"
#include "base/clock.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/search_page.h"
#include "cli/terminal.h"
#include "search/service.h"

#include <unistd.h>

/* The words need no quotes around them. */
static status add_words(const invocation *call, error *err)
{
    buffer words = {0};

    if (call->operands.count == 0)
        return STATUS_OK;
    for (size_t i = 0; i < call->operands.count; i++)
        buffer_printf(&words, "%s%s", i > 0 ? " " : "", call->operands.items[i]);

    status result = parameters_add(call->flags, "q", buffer_slice(&words), err);

    buffer_free(&words);
    return result;
}

static status print_answer(const invocation *call, slice text, error *err)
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
        search_page_write(&page, answer, call->flags, terminal_columns(STDOUT_FILENO));
    }
    output_send(&page);
    for (size_t i = 0; i < json_length(warnings); i++)
        output_note("warning: %s", json_object_get_string(json_object_array_get_idx(warnings, i)));
    json_object_put(answer);
    return STATUS_OK;
}

static exit_status run_search(const invocation *call)
{
    const read_request request = {
        .catalog = slice_of(call->address.name),
        .parameters = call->flags,
        .is_operator = true,
        .now = clock_now(),
    };
    search_service *service = NULL;
    buffer answer = {0};
    error err;
    status result = add_words(call, &err);

    if (result == STATUS_OK)
        result = search_service_open(&service, call->address.data_folder, &err);
    if (result == STATUS_OK)
        result = search_run(&answer, service, &request, &err);
    if (result == STATUS_OK)
        result = print_answer(call, buffer_slice(&answer), &err);
    if (service != NULL)
        search_service_close(service);
    buffer_free(&answer);
    return result == STATUS_OK ? EXIT_DONE : command_fail(result, &err);
}

static const char *const examples[] = {
    "search running shoes --facets brand,size,price",
    "search --filter 'category = \"TV\" AND price <= 500' --sort price:asc",
    "search headphones --filter 'brand IN [\"Sony\", \"LG\"]' --json",
    "search shirt --group none --fields title,color,size,price",
    NULL,
};

const command search_command = {
    .name = "search",
    .operands = "[TEXT]...",
    .summary = "Search the catalog as a shopper would.",
    .description = "The options are the parameters of the HTTP API, and --json prints its answer. "
                   "Lists have commas.",
    .takes_search_parameters = true,
    .examples = examples,
    .run = run_search,
};
