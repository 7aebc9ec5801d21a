#include "cli/shopper_read.h"

#include "base/clock.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "search/response_shape.h"
#include "store/config.h"

#include <unistd.h>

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

static status print_requests(buffer *requests, error *err)
{
    if (requests->length == 0)
        return error_set(
            err, STATUS_INVALID,
            "no cluster answered this search; --show-request needs catalog.engine, and "
            "an index from `aisle publish`");
    output_note("POST /_msearch");
    output_send(requests);
    return STATUS_OK;
}

exit_status shopper_read_run(const invocation *call, answer_maker make_answer,
                             page_writer write_page)
{
    bool shows_requests = json_object_get_boolean(json_member(call->flags, "show_request"));
    response_shape shape = {0};
    buffer requests = {0};
    const read_request request = {
        .catalog = slice_of(call->address.name),
        .parameters = call->flags,
        .is_operator = true,
        .now = clock_now(),
        .shape = &shape,
        .shown_requests = shows_requests ? &requests : NULL,
    };
    search_service *service = NULL;
    buffer answer = {0};
    error err;
    status result = load_shape(&shape, &call->address, &err);

    json_object_object_del(call->flags, "show_request");
    if (result == STATUS_OK)
        result = search_service_open(&service, call->address.data_folder, &err);
    if (result == STATUS_OK)
        result = make_answer(&answer, service, &request, &err);
    if (result == STATUS_OK)
        result = shows_requests ? print_requests(&requests, &err)
                                : print_answer(call, buffer_slice(&answer), write_page, &err);
    if (service != NULL)
        search_service_close(service);
    response_shape_free(&shape);
    buffer_free(&answer);
    buffer_free(&requests);
    return result == STATUS_OK ? EXIT_DONE : command_fail(result, &err);
}
