#include "base/http_transfer.h"

#include "base/clock.h"
#include "base/quantity.h"

enum { REFUSAL_KEPT = 64 * KIB, RECEIVE_SIZE = 256 * KIB, LONGEST_RETRY_AFTER = 365 * 86400 };

bool http_is_cancelled(const http_patience *patience)
{
    return patience->cancelled != NULL && atomic_load(patience->cancelled);
}

static int answer_code(const http_transfer *transfer)
{
    long code = 0;

    curl_easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &code);
    return (int)code;
}

static status take_body(http_transfer *transfer, slice bytes)
{
    const http_request *request = transfer->request;
    http_response *response = transfer->response;
    curl_off_t announced = 0;

    curl_easy_getinfo(transfer->handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &announced);

    uint64_t expected = (uint64_t)MAXIMUM(announced, 0);

    response->size += bytes.length;
    if (MAXIMUM(response->size, expected) > request->max_size) {
        buffer limit = {0};

        size_write(&limit, request->max_size);
        error_write(transfer->err, "it is larger than the limit of %s", buffer_string(&limit));
        buffer_free(&limit);
        return STATUS_TOO_LARGE;
    }
    if (request->sink != NULL)
        return request->sink->write(request->sink->context, bytes, expected, transfer->err);
    buffer_append(&response->body, bytes);
    return STATUS_OK;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libcurl fixes the signature */
static size_t on_body(char *bytes, size_t size, size_t count, void *context)
{
    http_transfer *transfer = context;
    buffer *body = &transfer->response->body;
    slice piece = {bytes, size * count};

    transfer->moved_ms = clock_milliseconds();
    if (transfer->is_http && answer_code(transfer) / 100 != 2) {
        buffer_append(body, slice_first(piece, REFUSAL_KEPT - body->length));
        return body->length < REFUSAL_KEPT ? piece.length : CURL_WRITEFUNC_ERROR;
    }
    transfer->failure = take_body(transfer, piece);
    return transfer->failure == STATUS_OK ? piece.length : CURL_WRITEFUNC_ERROR;
}

static void add_header(http_transfer *transfer, const char *name, slice value)
{
    char *line = string_format("%s%.*s", name, SLICE_ARGUMENTS(value));

    transfer->headers = curl_slist_append(transfer->headers, line);
    ASSERT(transfer->headers != NULL);
    free(line);
}

static void set_headers(http_transfer *transfer)
{
    const http_request *request = transfer->request;

    add_header(transfer, "Expect:", SLICE("")); /* else libcurl waits before a large body */
    if (request->accepts_gzip)
        add_header(transfer, "Accept-Encoding: ", SLICE("gzip"));
    if (slice_of(request->etag).length > 0)
        add_header(transfer, "If-None-Match: ", slice_of(request->etag));
    if (slice_of(request->last_modified).length > 0)
        add_header(transfer, "If-Modified-Since: ", slice_of(request->last_modified));
    if (transfer->is_trusted && request->token != NULL)
        add_header(transfer, "Authorization: Bearer ", slice_of(request->token));
    for (size_t i = 0; transfer->is_trusted && i < request->headers.count; i++)
        add_header(transfer, "", request->headers.items[i]);
    curl_easy_setopt(transfer->handle, CURLOPT_HTTPHEADER, transfer->headers);
}

static void set_trust(const http_transfer *transfer)
{
    const http_request *request = transfer->request;
    const char *home = getenv("HOME");
    CURL *handle = transfer->handle;

    /* Unless it is given this file, libcurl takes any SSH server's word for who it is. */
    char *known_hosts = string_format("%s/.ssh/known_hosts", home != NULL ? home : "");

    curl_easy_setopt(handle, CURLOPT_SSH_KNOWNHOSTS, known_hosts);
    free(known_hosts);
    if (request->ca_file != NULL) {
        curl_easy_setopt(handle, CURLOPT_CAINFO, request->ca_file);
        curl_easy_setopt(handle, CURLOPT_CAPATH, NULL);
        curl_easy_setopt(handle, CURLOPT_USE_SSL, (long)CURLUSESSL_ALL); /* for ftp:// */
    }
    if (transfer->is_trusted && request->user != NULL) {
        curl_easy_setopt(handle, CURLOPT_USERNAME, request->user);
        curl_easy_setopt(handle, CURLOPT_PASSWORD, request->password);
    }
}

static void set_url(const http_transfer *transfer)
{
    buffer url = {0};

    /* Browsers do the same for those who paste a URL. */
    for (const char *byte = transfer->url; *byte != '\0'; byte++)
        buffer_append(&url, *byte == ' ' ? SLICE("%20") : (slice){byte, 1});
    curl_easy_setopt(transfer->handle, CURLOPT_URL, buffer_string(&url));
    buffer_free(&url);
}

static void set_options(http_transfer *transfer)
{
    const http_request *request = transfer->request;
    CURL *handle = transfer->handle;

    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L); /* do not wait for a hanging name lookup */
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "Aisle/" AISLE_VERSION);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT_MS, (long)request->patience.connect_ms);
    curl_easy_setopt(handle, CURLOPT_BUFFERSIZE, (long)RECEIVE_SIZE);
    curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, transfer->detail);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, transfer);
    if (request->method != NULL) {
        curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method);
        curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.length);
        curl_easy_setopt(handle, CURLOPT_POSTFIELDS,
                         request->body.length > 0 ? request->body.data : "");
    }
    set_url(transfer);
    set_trust(transfer);
    set_headers(transfer);
}

static status timed_out(http_transfer *transfer, const char *cause, int64_t limit_ms)
{
    buffer limit = {0};

    duration_write(&limit, (limit_ms + 999) / 1000);
    error_write(transfer->err, "timed out: %s %s", cause, buffer_string(&limit));
    buffer_free(&limit);
    transfer->response->is_temporary = true;
    return STATUS_SYSTEM;
}

static status check_patience(http_transfer *transfer)
{
    const http_patience *patience = &transfer->request->patience;

    if (http_is_cancelled(patience))
        return error_set(transfer->err, STATUS_SYSTEM, "the request was cancelled");
    if (patience->total_ms > 0 && clock_milliseconds() - transfer->started_ms > patience->total_ms)
        return timed_out(transfer, "the answer was not complete after", patience->total_ms);
    if (clock_milliseconds() - transfer->moved_ms > patience->stall_ms)
        return timed_out(transfer, "the server sent nothing for", patience->stall_ms);
    return STATUS_OK;
}

/* curl_easy_perform would notice a cancellation only once a second. */
static CURLcode drive(http_transfer *transfer, CURLM *connections)
{
    curl_off_t sent_before = 0;
    int running = 1;

    while ((transfer->failure = check_patience(transfer)) == STATUS_OK) {
        curl_off_t sent = 0;

        if (curl_multi_perform(connections, &running) != CURLM_OK)
            return CURLE_FAILED_INIT;
        if (running == 0) {
            const CURLMsg *done = curl_multi_info_read(connections, &(int){0});

            return done != NULL ? done->data.result : CURLE_FAILED_INIT;
        }
        curl_easy_getinfo(transfer->handle, CURLINFO_SIZE_UPLOAD_T, &sent);
        if (sent > sent_before)
            transfer->moved_ms = clock_milliseconds();
        sent_before = sent;
        curl_multi_poll(connections, NULL, 0, HTTP_CANCEL_CHECK_MS, NULL);
    }
    return CURLE_ABORTED_BY_CALLBACK;
}

static void copy_header(char out[HTTP_HEADER_SIZE], CURL *handle, const char *name)
{
    struct curl_header *found;

    out[0] = '\0';
    if (curl_easy_header(handle, name, 0, CURLH_HEADER, -1, &found) != CURLHE_OK ||
        strlen(found->value) >= HTTP_HEADER_SIZE)
        return;
    for (const char *byte = found->value; *byte != '\0'; byte++) {
        if (*byte < ' ' || *byte > '~')
            return;
    }
    memcpy(out, found->value, strlen(found->value) + 1);
}

static void read_answer(http_transfer *transfer)
{
    http_response *response = transfer->response;
    CURL *handle = transfer->handle;
    char date[HTTP_HEADER_SIZE];
    char *redirect = NULL;
    curl_off_t retry_after = 0;

    response->code = answer_code(transfer);
    copy_header(response->etag, handle, "ETag");
    copy_header(response->content_type, handle, "Content-Type");
    copy_header(response->last_modified, handle, "Last-Modified");
    copy_header(date, handle, "Date");
    if (strcmp(date, response->last_modified) == 0)
        response->last_modified[0] = '\0';
    curl_easy_getinfo(handle, CURLINFO_RETRY_AFTER, &retry_after);
    response->retry_after_ms = MINIMUM(MAXIMUM(retry_after, 0), LONGEST_RETRY_AFTER) * 1000;
    curl_easy_getinfo(handle, CURLINFO_REDIRECT_URL, &redirect);
    if (redirect != NULL)
        transfer->redirect = memory_copy_string(redirect);
}

status http_transfer_run(http_transfer *transfer, http_client *client, error *err)
{
    http_response *response = transfer->response;
    status result = STATUS_OK;

    transfer->handle = curl_easy_init();
    ASSERT(transfer->handle != NULL);
    transfer->is_http = ascii_lower(transfer->url[0]) == 'h';
    transfer->moved_ms = clock_milliseconds();
    transfer->err = err;
    set_options(transfer);
    ASSERT(curl_multi_add_handle(client->connections, transfer->handle) == CURLM_OK);

    CURLcode code = drive(transfer, client->connections);
    bool is_refusal;

    read_answer(transfer);
    is_refusal = transfer->is_http && response->code >= 300; /* whose body need not be whole */
    if (transfer->failure != STATUS_OK)
        result = transfer->failure;
    else if (code != CURLE_OK && !is_refusal)
        result = http_failure_of_transfer(transfer, code, err);
    else if (!transfer->is_http)
        response->code = 200;
    curl_multi_remove_handle(client->connections, transfer->handle);
    curl_easy_cleanup(transfer->handle);
    curl_slist_free_all(transfer->headers);
    return result;
}
