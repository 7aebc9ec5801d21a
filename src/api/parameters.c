#include "api/parameters.h"

#include "analytics/aggregate.h"
#include "base/utf8_text.h"
#include "search/parameter.h"

#include <microhttpd.h>

/* Far more than any route has names. It bounds the work of joining a list's pieces. */
enum { MOST_QUERY_PAIRS = 200 };

static bool is_list(const char *name)
{
    const search_parameter *const tables[] = {search_parameters, lookup_parameters,
                                              aggregate_parameters};

    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const search_parameter *known = tables[i]; known->name != NULL; known++) {
            if (strcmp(known->name, name) == 0)
                return known->kind == PARAMETER_LIST;
        }
    }
    return false;
}

static status blame(const char *name, error *err)
{
    error_blame(err, name);
    return STATUS_INVALID;
}

status parameters_add(json_object *parameters, const char *name, slice value, error *err)
{
    slice shown = slice_excerpt(slice_of(name));
    json_object *earlier;

    if (!utf8_is_text(value)) {
        error_write(err, "%.*s has a zero byte or bytes that are not UTF-8; send it as UTF-8 text",
                    SLICE_ARGUMENTS(shown));
        return blame(name, err);
    }
    if (!json_object_object_get_ex(parameters, name, &earlier)) {
        json_set_slice(parameters, name, value);
        return STATUS_OK;
    }
    if (!is_list(name) || !json_object_is_type(earlier, json_type_string)) {
        error_write(err, "%.*s is given twice; %s", SLICE_ARGUMENTS(shown),
                    strcmp(name, "filter") == 0 ? "join the two with AND" : "give it once");
        return blame(name, err);
    }

    char *joined =
        string_format("%s,%.*s", json_object_get_string(earlier), SLICE_ARGUMENTS(value));

    json_set_string(parameters, name, joined);
    free(joined);
    return STATUS_OK;
}

/* As in browsers, a `%` without two hexadecimal digits after it stands for itself. */
static slice decode(slice encoded, bool plus_is_space, arena *pool)
{
    char *text = ARENA_ARRAY(pool, char, encoded.length + 1);

    for (size_t i = 0; i < encoded.length; i++)
        text[i] = (char)(plus_is_space && encoded.data[i] == '+' ? ' ' : encoded.data[i]);
    text[encoded.length] = '\0';
    return (slice){text, MHD_http_unescape(text)};
}

status parameters_decode_path_part(slice *out, slice encoded, arena *pool, error *err)
{
    *out = decode(encoded, false, pool);
    if (utf8_is_text(*out))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "\"%.*s\" in the path has a zero byte or bytes that are not UTF-8; "
                     "percent-encode it as UTF-8",
                     SLICE_ARGUMENTS(slice_excerpt(encoded)));
}

static status add_pair(json_object *parameters, slice pair, arena *pool, error *err)
{
    slice encoded_name;

    slice_split(&encoded_name, &pair, '=');

    slice name = decode(encoded_name, true, pool);

    if (!utf8_is_text(name))
        return error_set(err, STATUS_INVALID,
                         "the parameter name \"%.*s\" has a zero byte or bytes that are not UTF-8; "
                         "percent-encode it as UTF-8",
                         SLICE_ARGUMENTS(slice_excerpt(encoded_name)));
    return parameters_add(parameters, name.data, decode(pair, true, pool), err);
}

static status read_body(json_object **out, slice body, error *err)
{
    if (slice_trim(body).length == 0) {
        *out = json_object_new_object();
        return STATUS_OK;
    }

    status result = json_parse(out, body, err);

    if (result == STATUS_OK && !json_object_is_type(*out, json_type_object))
        result = error_set(err, STATUS_INVALID, "not an object");
    if (result != STATUS_OK)
        error_write(err, "request body: %s; send one JSON object, such as {\"q\": \"shoes\"}",
                    err->message);
    return result;
}

status parameters_read(json_object **out, slice query, slice body, arena *pool, error *err)
{
    status result = read_body(out, body, err);
    size_t pairs = 0;

    for (slice pair; result == STATUS_OK && slice_split(&pair, &query, '&');) {
        if (pair.length == 0)
            continue;
        if (++pairs > MOST_QUERY_PAIRS)
            return error_set(err, STATUS_INVALID,
                             "the query string has over %d parameters; give lists with commas",
                             MOST_QUERY_PAIRS);
        result = add_pair(*out, pair, pool, err);
    }
    return result;
}

status parameters_read_page(history_page *out, json_object *parameters, size_t longest, error *err)
{
    static const search_parameter known[] = {{.name = "before"}, {.name = "limit"}, {0}};
    status result;

    if ((result = parameters_check(parameters, known, err)) != STATUS_OK ||
        (result = parameter_count(&out->before, parameters, "before", INT32_MAX, err)) != STATUS_OK)
        return result;
    return parameter_count(&out->limit, parameters, "limit", longest, err);
}
