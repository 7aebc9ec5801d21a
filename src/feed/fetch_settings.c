#include "feed/fetch_settings.h"

#include "base/quantity.h"

enum { DEFAULT_RETRIES = 2, MOST_RETRIES = 10 };
enum { DEFAULT_TOTAL_MS = 30 * 60 * 1000, DEFAULT_STALL_MS = 2 * 60 * 1000 };

/* YAML makes a number of a password such as 1234. */
static bool is_scalar(json_object *value)
{
    return json_object_is_type(value, json_type_string) ||
           json_object_is_type(value, json_type_int) ||
           json_object_is_type(value, json_type_double) ||
           json_object_is_type(value, json_type_boolean);
}

static slice text_of(json_object *value)
{
    if (json_object_is_type(value, json_type_string))
        return json_slice(value);
    return slice_of(is_scalar(value) ? json_object_get_string(value) : "");
}

static status read_auth(http_request *out, json_object *value, arena *pool, error *err)
{
    json_object *user = json_member(value, "user");
    json_object *password = json_member(value, "password");
    json_object *token = json_member(value, "token");
    int members =
        json_object_is_type(value, json_type_object) ? json_object_object_length(value) : 0;

    (void)pool;
    if (members == 1 && text_of(token).length > 0) {
        out->token = text_of(token).data;
        return http_check_header(SLICE("Authorization"), text_of(token), err);
    }
    if (is_scalar(user) && members == 1 + is_scalar(password)) {
        out->user = text_of(user).data;
        out->password = text_of(password).data;
        return STATUS_OK;
    }
    return error_set(err, STATUS_INVALID, "auth must have a user and a password, or a token alone");
}

static status read_headers(http_request *out, json_object *value, arena *pool, error *err)
{
    if (!json_object_is_type(value, json_type_object))
        return error_set(err, STATUS_INVALID,
                         "headers must map names to values, as in {\"X-Api-Key\": \"${KEY}\"}");

    slice *lines = ARENA_ARRAY(pool, slice, (size_t)json_object_object_length(value));

    out->headers.items = lines;
    json_object_object_foreach (value, name, text) {
        status result = http_check_header(slice_of(name), text_of(text), err);

        if (result != STATUS_OK)
            return result;
        if (!is_scalar(text))
            return error_set(err, STATUS_INVALID, "the header %s must have one text as its value",
                             name);

        char *line = string_format("%s: %s", name, text_of(text).data);

        lines[out->headers.count++] = arena_copy(pool, slice_of(line));
        free(line);
    }
    return STATUS_OK;
}

static status read_timeout(http_request *out, json_object *value, arena *pool, error *err)
{
    int64_t seconds = 0;

    (void)pool;
    if (!slice_to_integer(&seconds, text_of(value)) && !duration_parse(&seconds, text_of(value)))
        seconds = 0;
    if (seconds < 1 || seconds > INT32_MAX)
        return error_set(err, STATUS_INVALID,
                         "timeout must be a second or more, written like 90s, 15m or 2h");

    /* Whoever sets this may be waiting for a server that makes its feed before it answers. */
    out->patience.total_ms = seconds * 1000;
    out->patience.stall_ms = seconds * 1000;
    return STATUS_OK;
}

static status read_retries(http_request *out, json_object *value, arena *pool, error *err)
{
    int64_t count;

    (void)pool;
    if (!slice_to_integer(&count, text_of(value)) || count < 0 || count > MOST_RETRIES)
        return error_set(err, STATUS_INVALID, "retries must be a number from 0 to %d",
                         MOST_RETRIES);
    out->patience.retries = (int)count;
    return STATUS_OK;
}

static status read_max_size(http_request *out, json_object *value, arena *pool, error *err)
{
    (void)pool;
    if (!size_parse(&out->max_size, text_of(value)) || out->max_size == 0)
        return error_set(err, STATUS_INVALID,
                         "max_size must be a size, written like 500MB or 2GiB");
    return STATUS_OK;
}

static status read_ca_file(http_request *out, json_object *value, arena *pool, error *err)
{
    (void)pool;
    if (!json_object_is_type(value, json_type_string) || text_of(value).length == 0)
        return error_set(err, STATUS_INVALID, "ca_file must be the path of a PEM file");
    out->ca_file = text_of(value).data;
    return STATUS_OK;
}

static const struct {
    const char *name;
    status (*read)(http_request *out, json_object *value, arena *pool, error *err);
} readers[] = {
    {"auth", read_auth},       {"headers", read_headers},   {"timeout", read_timeout},
    {"retries", read_retries}, {"max_size", read_max_size}, {"ca_file", read_ca_file},
};

static status read_all(http_request *out, json_object *settings, bool is_expanded, arena *pool,
                       error *err)
{
    *out = (http_request){.patience = {.total_ms = DEFAULT_TOTAL_MS,
                                       .stall_ms = DEFAULT_STALL_MS,
                                       .retries = DEFAULT_RETRIES}};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        json_object *value = json_member(settings, readers[i].name);
        bool is_pending = !is_expanded && value != NULL &&
                          strstr(json_text(value).data, "${") != NULL &&
                          readers[i].read != read_auth && readers[i].read != read_headers;
        status result =
            value == NULL || is_pending ? STATUS_OK : readers[i].read(out, value, pool, err);

        if (result != STATUS_OK)
            return result;
    }
    return STATUS_OK;
}

status fetch_settings_read(http_request *out, json_object *settings, arena *pool, error *err)
{
    return read_all(out, settings, true, pool, err);
}

status fetch_check_settings(json_object *settings, error *err)
{
    http_request unused;
    arena pool = {0};
    status result = read_all(&unused, settings, false, &pool, err);

    arena_free(&pool);
    return result;
}
