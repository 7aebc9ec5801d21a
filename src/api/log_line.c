#include "api/log_line.h"

#include "api/routes.h"
#include "base/clock.h"
#include "base/json_writer.h"

#include <inttypes.h>
#include <stdio.h>

enum { LONGEST_PATH = 512, LONGEST_VALUE = 512, MOST_PARAMETERS = 24 };

static void write_text(buffer *out, const char *name, slice text)
{
    json_write_key(out, slice_of(name));
    json_write_string(out, text);
}

static void write_milliseconds(buffer *out, const char *name, int64_t microseconds)
{
    json_write_key(out, slice_of(name));
    buffer_printf(out, "%" PRId64 ".%03" PRId64, microseconds / MICROSECONDS_PER_MILLISECOND,
                  microseconds % MICROSECONDS_PER_MILLISECOND);
}

static size_t open_line(buffer *out, const char *level, const char *message)
{
    int64_t now = clock_now_in_microseconds();
    time_t seconds = now / MICROSECONDS_PER_SECOND;
    char text[sizeof "2027-06-01T13:00:00"];
    size_t start = out->length;
    struct tm parts;

    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
    buffer_printf(out, "{\"time\":\"%s.%03dZ\"", text,
                  (int)(now % MICROSECONDS_PER_SECOND / MICROSECONDS_PER_MILLISECOND));
    write_text(out, "level", slice_of(level));
    write_text(out, "message", slice_of(message));
    return start;
}

/* Of `aisle_ID_SECRET`, only the secret goes: the id is what `keys list` shows. */
static void mask_keys(char *at, const char *end)
{
    const slice prefix = SLICE("aisle_");

    while ((at = memmem(at, (size_t)(end - at), prefix.data, prefix.length)) != NULL) {
        at += prefix.length;
        if (end - at <= KEY_ID_LENGTH || at[KEY_ID_LENGTH] != '_' ||
            strspn(at, "0123456789abcdef") != KEY_ID_LENGTH)
            continue;
        at += KEY_ID_LENGTH + 1;
        while (ascii_is_letter(*at) || ascii_is_digit(*at) || *at == '-' || *at == '_')
            *at++ = '*';
    }
}

static void close_line(buffer *out, size_t start)
{
    buffer_append(out, SLICE("}\n"));
    mask_keys(out->data + start, out->data + out->length);
}

void log_line_of_message(buffer *out, const char *level, const char *message)
{
    close_line(out, open_line(out, level, message));
}

static void write_request(buffer *out, const http_request *request, unsigned code)
{
    const request_record *noted = request->record;
    slice query = request->target;
    slice path = {0};

    slice_split(&path, &query, '?');
    write_text(out, "request_id", slice_of(noted->id));
    if (noted->route == NULL || !noted->route->is_beacon) {
        JSON_WRITE_KEY(out, "client");
        json_write_open(out, '"');
        client_address_write(out, noted->client);
        json_write_close(out, '"');
    }
    if (noted->key_id[0] != '\0')
        write_text(out, "key_id", slice_of(noted->key_id));
    write_text(out, "method", slice_excerpt(request->method));
    write_text(out, "path", slice_first(path, LONGEST_PATH));
    JSON_WRITE_KEY(out, "status");
    json_write_integer(out, code);
    write_milliseconds(out, "took_ms", clock_microseconds() - noted->started);
    write_milliseconds(out, "waited_ms", noted->waited);
    if (noted->is_degraded)
        json_write_raw(out, SLICE("\"degraded\":true"));
}

void log_line_of_request(buffer *out, const http_request *request, const http_reply *reply)
{
    size_t start = open_line(out, reply->code >= HTTP_INTERNAL_ERROR ? "error" : "info", "request");

    write_request(out, request, reply->code);
    JSON_WRITE_KEY(out, "bytes");
    json_write_integer(out, (int64_t)http_reply_content(reply).length);
    close_line(out, start);
}

static void write_parameters(buffer *out, json_object *parameters)
{
    size_t written = 0;

    json_object_object_foreach (parameters, name, value) {
        slice text =
            json_object_is_type(value, json_type_string) ? json_slice(value) : json_text(value);

        if (written++ == MOST_PARAMETERS)
            break;
        json_write_key(out, slice_excerpt(slice_of(name)));
        json_write_string(out, strcmp(name, "cursor") == 0 ? SLICE("...")
                                                           : slice_first(text, LONGEST_VALUE));
    }
}

void log_line_of_slow_query(buffer *out, const http_request *request, unsigned code,
                            json_object *parameters)
{
    size_t start = open_line(out, "warning", "slow query");

    write_request(out, request, code);
    JSON_WRITE_KEY(out, "parameters");
    json_write_open(out, '{');
    if (parameters != NULL)
        write_parameters(out, parameters);
    json_write_close(out, '}');
    close_line(out, start);
}
