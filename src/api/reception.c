#include "api/reception.h"

#include "api/problem.h"
#include "api/router.h"
#include "api/spool.h"
#include "base/clock.h"

#include <poll.h>
#include <sys/socket.h>

#define REQUEST_ID_HEADER "X-Request-Id"

enum {
    LONGEST_TARGET = 64 * KIB,
    /* Between requests a connection keeps buffers up to this size. */
    LARGEST_KEPT_BUFFER = 128 * KIB,
    /* A chunked body cannot be answered before its end. Past this, the connection is dropped. */
    LARGEST_SKIPPED_BODY = 16 * MIB,
    LINGER_MILLISECONDS = 2000,
};

static const size_t largest_bodies[] = {
    [BODY_SMALL] = MIB,
    [BODY_BULK] = 64 * (size_t)MIB,
    [BODY_UPLOAD] = 2048 * (size_t)MIB,
};

/* One connection, and the request that it is on. */
typedef struct client {
    buffer target;
    buffer body;
    spool upload;       /* takes the place of `body` while it is open */
    size_t body_length; /* goes on counting once `body` is full */
    size_t largest_body;
    bool has_headers;
    bool was_refused_early;
    http_reply reply;
    client_address peer;
    request_record record;
    watched_connection watched;
} client;

static int socket_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

void reception_track_connection(void *context, struct MHD_Connection *connection, void **state,
                                enum MHD_ConnectionNotificationCode event)
{
    connection_watch *watch = &((reception *)context)->from->operation->connections;
    client *caller = *state;

    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *state = caller = NEW(client);
        caller->peer = client_address_of(
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
        connection_watch_add(watch, &caller->watched, socket_of(connection));
        return;
    }
    connection_watch_remove(watch, &caller->watched);
    buffer_free(&caller->target);
    buffer_free(&caller->body);
    buffer_free(&caller->reply.headers);
    buffer_free(&caller->reply.body);
    free(caller);
}

void *reception_begin_request(void *context, const char *target, struct MHD_Connection *connection)
{
    client *caller =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;

    (void)context;
    buffer_clear(&caller->target);
    buffer_append_string(&caller->target, target);
    buffer_clear(&caller->body);
    caller->body_length = 0;
    connection_await_client(&caller->watched, 0);
    return caller;
}

static const char *find_header(void *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, http_reply *reply)
{
    /* The body is sent from where it was written: it stays untouched until the request ends. */
    slice content = http_reply_content(reply);
    struct MHD_Response *response = MHD_create_response_from_buffer(
        content.length, (void *)content.data, MHD_RESPMEM_PERSISTENT);

    if (response == NULL)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, reply->content_type);
    MHD_add_response_header(response, MHD_HTTP_HEADER_X_CONTENT_TYPE_OPTIONS, "nosniff");
    for (slice rest = buffer_slice(&reply->headers), name, value;
         slice_split(&name, &rest, '\0') && slice_split(&value, &rest, '\0');)
        MHD_add_response_header(response, name.data, value.data);

    enum MHD_Result queued = MHD_queue_response(connection, reply->code, response);

    MHD_destroy_response(response);
    return queued;
}

static void refuse_body(client *caller)
{
    error err;

    error_write(&err, "the request body is over %zu MiB; %s", caller->largest_body / MIB,
                caller->upload.is_open ? "compress the file, as with gzip or zip"
                                       : "split it into several requests");
    problem_write(&caller->reply, HTTP_CONTENT_TOO_LARGE, &err);
}

static void refuse_target(client *caller)
{
    error err;

    error_write(&err, "the URL is over %d KiB; send the parameters as a JSON object by POST",
                LONGEST_TARGET / KIB);
    problem_write(&caller->reply, HTTP_URI_TOO_LONG, &err);
}

static enum MHD_Result answer_request(const backend *from, client *caller,
                                      const http_request *request)
{
    http_reply *reply = &caller->reply;

    connection_await_server(&caller->watched);
    caller->record.started = clock_microseconds();
    if (caller->was_refused_early || caller->body_length > caller->largest_body)
        refuse_body(caller);
    else if (caller->target.length > LONGEST_TARGET)
        refuse_target(caller);
    else if (!cors_answer_preflight(reply, from->access, request))
        router_answer(reply, from, request);
    if (reply->code == HTTP_CONTENT_TOO_LARGE || reply->code == HTTP_URI_TOO_LONG)
        format_apply(reply, format_guess(request));
    cors_add_headers(reply, from->access, request);
    http_reply_add_header(reply, REQUEST_ID_HEADER, caller->record.id);
    if (from->operation->is_draining)
        http_reply_add_header(reply, MHD_HTTP_HEADER_CONNECTION, "close");
    operation_note(from->operation, request, reply);
    connection_await_client(&caller->watched, http_reply_content(reply).length);
    return send_reply(request->connection, reply);
}

/* A proxy may add a header of its own after the caller's. */
static enum MHD_Result keep_last_forwarded(void *found, enum MHD_ValueKind kind, const char *name,
                                           const char *value)
{
    (void)kind;
    if (slice_is_ignoring_case(slice_of(name), "x-forwarded-for"))
        *(slice *)found = slice_of(value);
    return MHD_YES;
}

static void start_record(client *caller, const proxy_list *trusted, const http_request *request)
{
    slice forwarded = {0};

    if (trusted->count > 0)
        MHD_get_connection_values(request->connection, MHD_HEADER_KIND, keep_last_forwarded,
                                  &forwarded);
    caller->record =
        (request_record){.client = client_address_behind(trusted, caller->peer, forwarded)};
    request_record_name(&caller->record, http_request_header(request, REQUEST_ID_HEADER));
}

/* An answer at this point closes the connection, so only a body that is too large gets one. */
static enum MHD_Result take_headers(const backend *from, client *caller,
                                    const http_request *request)
{
    slice announced = http_request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    body_kind kind =
        slice_is(request->method, "GET") ? BODY_SMALL : router_body_kind(from, request);
    int64_t length;

    start_record(caller, &from->operation->settings->trusted_proxies, request);
    caller->largest_body = largest_bodies[kind];
    if (kind == BODY_UPLOAD)
        spool_open(&caller->upload, from->data_folder);
    caller->has_headers = true;
    caller->was_refused_early =
        slice_to_integer(&length, slice_trim(announced)) && length > (int64_t)caller->largest_body;
    return caller->was_refused_early ? answer_request(from, caller, request) : MHD_YES;
}

static enum MHD_Result take_body(client *caller, slice piece)
{
    caller->body_length += piece.length;
    caller->watched.bytes = caller->body_length;
    if (caller->body_length <= caller->largest_body && caller->upload.is_open)
        spool_append(&caller->upload, piece);
    else if (caller->body_length <= caller->largest_body)
        buffer_append(&caller->body, piece);
    return caller->body_length <= MAXIMUM(caller->largest_body, LARGEST_SKIPPED_BODY) ? MHD_YES
                                                                                      : MHD_NO;
}

enum MHD_Result reception_continue_request(void *context, struct MHD_Connection *connection,
                                           const char *decoded_path, const char *method,
                                           const char *version, const char *piece,
                                           size_t *piece_length, void **state)
{
    reception *self = context;
    client *caller = *state;
    slice received = {piece, *piece_length};
    http_request request = {slice_of(method),
                            buffer_slice(&caller->target),
                            buffer_slice(&caller->body),
                            find_header,
                            connection,
                            &caller->record,
                            &caller->upload};

    (void)decoded_path;
    (void)version;
    *piece_length = 0;
    if (!caller->has_headers) {
        self->under_way++;
        return take_headers(self->from, caller, &request);
    }
    return received.length > 0 ? take_body(caller, received)
                               : answer_request(self->from, caller, &request);
}

/* Closing a socket with unread bytes resets it, and a client that is still sending would lose the
 * answer. So what it sends is dropped for a while. */
static void linger(struct MHD_Connection *connection)
{
    struct pollfd watched = {.fd = socket_of(connection), .events = POLLIN};
    int64_t deadline = clock_milliseconds() + LINGER_MILLISECONDS;
    char dropped[16 * KIB];

    for (int64_t left = LINGER_MILLISECONDS; left > 0; left = deadline - clock_milliseconds()) {
        if (poll(&watched, 1, (int)left) <= 0 || recv(watched.fd, dropped, sizeof dropped, 0) <= 0)
            break;
    }
}

static void trim(buffer *kept)
{
    if (kept->capacity > LARGEST_KEPT_BUFFER)
        buffer_free(kept);
}

void reception_end_request(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode outcome)
{
    reception *self = context;
    client *caller = *state;

    if (caller == NULL || !caller->has_headers)
        return;
    caller->has_headers = false;
    self->under_way--;
    spool_close(&caller->upload);
    connection_await_client(&caller->watched, 0);
    if (caller->was_refused_early && outcome == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        linger(connection);
    trim(&caller->body);
    trim(&caller->reply.body);
    http_reply_return_lent(&caller->reply);
}
