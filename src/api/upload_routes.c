#include "api/upload_routes.h"

#include "api/spool.h"
#include "base/variables.h"
#include "release/source_config.h"
#include "search/parameter.h"

/* clang-format off */
#define UPLOAD_PARAMETERS                                                                          \
    {.name = "file_name"}, {.name = "map"}, {.name = "currency"}, {.name = "locale"},              \
    {.name = "encoding"}, {.name = "format"}, {.name = "columns"}, {.name = "escape"},             \
    {.name = "record_path"}, {.name = "category_separator"}, {.name = "allow_free"},               \
    {.name = "language"}
/* clang-format on */

enum { LONGEST_FILE_NAME = 255 };

static status read_map(json_object **out, json_object *given, error *err)
{
    if (json_parse(out, json_slice(given), err) == STATUS_OK &&
        json_object_is_type(*out, json_type_object))
        return STATUS_OK;
    return parameter_error(err, "map", "map is a JSON object, such as {\"title\": \"Name\"}");
}

/* *out stays NULL for an empty one, which forgets what is remembered. */
static status read_value(json_object **out, json_object *parameters, const char *name, error *err)
{
    json_object *given = json_member(parameters, name);
    bool is_on = false;

    if (json_slice(given).length == 0)
        return STATUS_OK;
    if (strcmp(name, "map") == 0)
        return read_map(out, given, err);
    if (strcmp(name, "allow_free") != 0) {
        *out = json_object_get(given);
        return STATUS_OK;
    }

    status result = parameter_boolean(&is_on, parameters, name, err);

    *out = json_object_new_boolean(is_on);
    return result;
}

static status check_value(const char *name, json_object *value, error *err)
{
    /* It would be remembered, and later imports expand their settings. */
    if (variables_occur(json_text(value)))
        return parameter_error(err, name, "%s holds \"${\", and a caller cannot name a variable",
                               name);

    json_object *alone = json_object_new_object();

    json_object_object_add(alone, name, json_object_get(value));

    status result = source_config_check_given(alone, err);

    if (result != STATUS_OK)
        error_blame(err, name);
    json_object_put(alone);
    return result;
}

static status read_settings(json_object *settings, json_object *parameters, error *err)
{
    status result = STATUS_OK;

    for (const char *const *name = source_reading_names; result == STATUS_OK && *name != NULL;
         name++) {
        json_object *value = NULL;

        if (json_member(parameters, *name) == NULL)
            continue;
        if ((result = read_value(&value, parameters, *name, err)) == STATUS_OK)
            result = check_value(*name, value, err);
        json_object_object_add(settings, *name, value);
    }
    return result;
}

static const char *text_or(json_object *parameters, const char *name, const char *otherwise)
{
    const char *given = json_member_string(parameters, name);

    return given != NULL && given[0] != '\0' ? given : otherwise;
}

static status read_upload(import_options *out, const route_call *call, error *err)
{
    json_object *given = call->request.parameters;
    status result;

    out->source = call->placeholders[1].data;
    out->upload_name = text_or(given, "file_name", out->source);
    out->language = text_or(given, "language", NULL);
    if ((result = name_check("source", call->placeholders[1], err)) != STATUS_OK ||
        (result = parameter_boolean(&out->hold, given, "hold", err)) != STATUS_OK ||
        (result = parameter_boolean(&out->force, given, "force", err)) != STATUS_OK ||
        (result = parameter_boolean(&out->is_partial, given, "partial", err)) != STATUS_OK)
        return result;
    if (strlen(out->upload_name) > LONGEST_FILE_NAME || strchr(out->upload_name, '/') != NULL)
        return parameter_error(
            err, "file_name",
            "file_name is only for messages; give at most %d bytes, and no folder",
            LONGEST_FILE_NAME);
    return read_settings(out->settings, given, err);
}

/* A form's boundaries and headers would be read as rows of the feed. */
static status refuse_form(const http_request *request, error *err)
{
    if (!slice_starts_with(http_request_header(request, "Content-Type"), SLICE("multipart/")))
        return STATUS_OK;
    return error_set(
        err, STATUS_INVALID,
        "the body is a form; send the file as it is, as `curl --data-binary @FILE` does");
}

static status import_body(http_reply *reply, const route_call *call, const search_parameter *known,
                          bool is_dry_run, error *err)
{
    const char *path = NULL;
    import_options options = {&path, 1, .settings = json_object_new_object(),
                              .is_dry_run = is_dry_run};
    json_object *report = NULL;
    status result;

    if ((result = parameters_check(call->request.parameters, known, err)) == STATUS_OK &&
        (result = refuse_form(call->http, err)) == STATUS_OK &&
        (result = read_upload(&options, call, err)) == STATUS_OK &&
        (result = spool_path(&path, call->http->upload, err)) == STATUS_OK)
        result = import_run(&report, &call->address, &options, err);
    json_object_put(options.settings);

    /* The catalog and the source are made if need be, so all that can be missing is a currency. */
    return http_reply_json(reply, result == STATUS_NOT_FOUND ? STATUS_INVALID : result, report);
}

status answer_upload(http_reply *reply, const route_call *call, error *err)
{
    static const search_parameter known[] = {
        UPLOAD_PARAMETERS, {.name = "hold"}, {.name = "force"}, {0}};

    return import_body(reply, call, known, false, err);
}

status answer_upload_preview(http_reply *reply, const route_call *call, error *err)
{
    static const search_parameter known[] = {UPLOAD_PARAMETERS, {.name = "partial"}, {0}};

    return import_body(reply, call, known, true, err);
}
