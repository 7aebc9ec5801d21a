#include "base/http_client.h"

#include "base/clock.h"
#include "base/http_transfer.h"
#include "base/url.h"

#include <pthread.h>
#include <sodium.h>

enum { MOST_REDIRECTS = 10, DEFAULT_MAX_SIZE = 64 * MIB };

static void start_libraries(void)
{
    ASSERT(curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK);
    ASSERT(sodium_init() >= 0);
}

static void start_libraries_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, start_libraries);
}

http_client *http_client_new(void)
{
    http_client *client = NEW(http_client);

    start_libraries_once();
    client->connections = curl_multi_init();
    ASSERT(client->connections != NULL);
    return client;
}

void http_client_free(http_client *client)
{
    if (client != NULL)
        curl_multi_cleanup(client->connections);
    free(client);
}

status http_check_url(const char *url, bool allows_ftp, error *err)
{
    char *scheme_text = url_has_scheme(url) ? url_part(url, URL_SCHEME) : NULL;
    slice scheme = slice_of(scheme_text);
    bool is_http = slice_is(scheme, "http") || slice_is(scheme, "https");
    bool is_ftp = slice_is(scheme, "ftp") || slice_is(scheme, "ftps") || slice_is(scheme, "sftp");
    bool is_malformed = scheme_text == NULL && url_has_scheme(url);

    free(scheme_text);
    if (is_malformed)
        return error_set(err, STATUS_INVALID,
                         "the URL is malformed; check its host and port, and percent-encode any "
                         "@, / or # in a password");
    if (!is_http && !(is_ftp && allows_ftp))
        return error_set(err, STATUS_INVALID, "the URL must start with %s",
                         allows_ftp ? "https://, http://, sftp://, ftps:// or ftp://"
                                    : "https:// or http://");
    return STATUS_OK;
}

status http_check_header(slice name, slice value, error *err)
{
    bool is_name = name.length > 0;

    for (size_t i = 0; i < name.length; i++) {
        char byte = name.data[i];

        is_name &= ascii_is_letter(byte) || ascii_is_digit(byte) ||
                   (byte != '\0' && strchr("!#$%&'*+-.^_`|~", byte) != NULL);
    }
    if (!is_name)
        return error_set(err, STATUS_INVALID,
                         "a header's name must be one word, such as X-Api-Key, with no colon");
    for (size_t i = 0; i < value.length; i++) {
        if ((unsigned char)value.data[i] < ' ' && value.data[i] != '\t')
            return error_set(err, STATUS_INVALID,
                             "the header %.*s has a line break or control character; remove it",
                             SLICE_ARGUMENTS(slice_excerpt(name)));
    }
    return STATUS_OK;
}

static status check_request(const http_request *request, error *err)
{
    const char *const own[][2] = {{"Authorization", request->token},
                                  {"If-None-Match", request->etag},
                                  {"If-Modified-Since", request->last_modified}};
    status result = http_check_url(request->url, request->allows_ftp, err);

    for (size_t i = 0; result == STATUS_OK && i < COUNT_OF(own); i++)
        result = http_check_header(slice_of(own[i][0]), slice_of(own[i][1]), err);
    for (size_t i = 0; result == STATUS_OK && i < request->headers.count; i++) {
        slice value = request->headers.items[i];
        slice name = {0};

        slice_split(&name, &value, ':');
        result = http_check_header(name, value, err);
    }
    return result;
}

/* The same origin, or the same host moving from plain HTTP to HTTPS on their usual ports. */
static bool may_share_secrets(const char *first_url, const char *url)
{
    char *first = url_origin(first_url);
    char *origin = url_origin(url);
    char *host = url_host(first_url);
    char *plain = string_format("http://%s", host);
    char *secure = string_format("https://%s", host);
    bool may =
        strcmp(first, origin) == 0 || (strcmp(first, plain) == 0 && strcmp(origin, secure) == 0);

    free(first);
    free(origin);
    free(host);
    free(plain);
    free(secure);
    return may;
}

enum { HTTP_PORT = 80, HTTPS_PORT = 443 };

static status check_redirect(const http_request *request, const char *url, error *err)
{
    if (http_check_url(url, false, err) != STATUS_OK)
        return error_set(err, STATUS_INVALID, "it redirects to what is not an http or https URL");
    if (request->redirect_hosts == NULL || may_share_secrets(request->url, url))
        return STATUS_OK;

    char *origin = url_origin(url);
    const char *place = strrchr(origin, '/') != NULL ? strrchr(origin, '/') + 1 : origin;
    char *with_usual_port = string_format(
        "%s:%d", place,
        slice_starts_with(slice_of(origin), SLICE("https:")) ? HTTPS_PORT : HTTP_PORT);
    bool is_allowed = false;

    for (size_t i = 0; i < request->redirect_hosts->count; i++)
        is_allowed |= slice_is_ignoring_case(request->redirect_hosts->items[i], place) ||
                      slice_is_ignoring_case(request->redirect_hosts->items[i], with_usual_port);
    if (!is_allowed)
        error_write(err,
                    "it redirects to %s, where a call over HTTP may not lead; if that is right, "
                    "start the server with --allow-host %s",
                    origin, place);
    free(with_usual_port);
    free(origin);
    return is_allowed ? STATUS_OK : STATUS_INVALID;
}

static status judge_answer(http_response *response, const http_request *request, error *err)
{
    bool is_conditional =
        slice_of(request->etag).length > 0 || slice_of(request->last_modified).length > 0;

    if (response->code / 100 == 2 || (response->code == HTTP_NOT_MODIFIED && is_conditional))
        return STATUS_OK;
    return http_failure_of_answer(response, err);
}

/* We follow redirects ourselves, since libcurl would send a header such as X-Api-Key anywhere. */
static status attempt(http_response *out, http_client *client, const http_request *request,
                      error *err)
{
    int64_t started_ms = clock_milliseconds();
    char *url = memory_copy_string(request->url);
    status result = STATUS_OK;

    if (request->sink != NULL)
        result = request->sink->restart(request->sink->context, err);
    out->is_temporary = false;
    for (int redirects = 0; result == STATUS_OK; redirects++) {
        http_transfer transfer = {.request = request,
                                  .url = url,
                                  .is_trusted = may_share_secrets(request->url, url),
                                  .started_ms = started_ms,
                                  .response = out};

        buffer_clear(&out->body);
        out->size = 0;
        result = http_transfer_run(&transfer, client, err);
        free(url);
        url = transfer.redirect;
        if (result != STATUS_OK || url == NULL || request->method != NULL ||
            out->code == HTTP_NOT_MODIFIED)
            break;
        if (redirects == MOST_REDIRECTS)
            result = error_set(err, STATUS_INVALID,
                               "it redirects more than %d times; check the URL", MOST_REDIRECTS);
        else
            result = check_redirect(request, url, err);
    }
    free(url);
    return result == STATUS_OK ? judge_answer(out, request, err) : result;
}

static http_patience with_defaults(http_patience patience)
{
    patience.connect_ms = patience.connect_ms > 0 ? patience.connect_ms : 30000;
    patience.stall_ms = patience.stall_ms > 0 ? patience.stall_ms : 60000;
    patience.pause_ms = patience.pause_ms > 0 ? patience.pause_ms : 1000;
    patience.longest_pause_ms = patience.longest_pause_ms > 0 ? patience.longest_pause_ms : 60000;
    return patience;
}

bool http_wait_to_retry(const http_patience *patience, const http_response *failed, int attempts)
{
    http_patience limits = with_defaults(*patience);
    int64_t pause_ms = limits.pause_ms;

    if (!failed->is_temporary || attempts > limits.retries ||
        failed->retry_after_ms > limits.longest_pause_ms)
        return false;
    for (int i = 1; i < attempts && pause_ms < limits.longest_pause_ms; i++)
        pause_ms *= 2;
    pause_ms = MINIMUM(pause_ms, limits.longest_pause_ms);

    /* Requests that failed together should not all come back together. */
    start_libraries_once();
    pause_ms -= randombytes_uniform((uint32_t)(pause_ms / 4));

    int64_t end = clock_microseconds() + MAXIMUM(pause_ms, failed->retry_after_ms) * 1000;

    for (int64_t left; !http_is_cancelled(patience) && (left = end - clock_microseconds()) > 0;)
        nanosleep(&(struct timespec){0, MINIMUM(left, HTTP_CANCEL_CHECK_MS * 1000) * 1000}, NULL);
    return !http_is_cancelled(patience);
}

status http_send(http_response *out, http_client *client, const http_request *request, error *err)
{
    status result = check_request(request, err);

    *out = (http_response){0};
    if (result != STATUS_OK)
        return result;

    http_client *used = client != NULL ? client : http_client_new();
    http_request filled = *request;
    char *user = url_part(request->url, URL_USER);
    char *password = url_part(request->url, URL_PASSWORD);

    /* Credentials in the URL have to outlast a redirect within the site. */
    if (filled.user == NULL && filled.token == NULL) {
        filled.user = user;
        filled.password = password;
    }
    if (filled.max_size == 0)
        filled.max_size = filled.sink != NULL ? UINT64_MAX : DEFAULT_MAX_SIZE;
    filled.patience = with_defaults(filled.patience);
    do {
        out->attempts++;
        result = attempt(out, used, &filled, err);
    } while (result != STATUS_OK && http_wait_to_retry(&filled.patience, out, out->attempts));
    if (result != STATUS_OK && out->attempts > 1)
        error_append(err, " (tried %d times)", out->attempts);
    free(user);
    free(password);
    if (client == NULL)
        http_client_free(used);
    return result;
}
