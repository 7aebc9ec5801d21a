#include "sync/redis_link.h"

#ifdef AISLE_HAS_REDIS

#include "base/url.h"

#include <poll.h>

enum { POLL_MS = 100, PATIENCE_SECONDS = 15, READ_SIZE = 64 * KIB };

static int is_stopping(void *run, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                       curl_off_t sent)
{
    (void)to_get, (void)got, (void)to_send, (void)sent;
    return live_run_is_stopping(run);
}

static status fail(const redis_link *self, const char *reason, error *err)
{
    return error_set(err, STATUS_SYSTEM, "Redis at %s: %s", self->origin, reason);
}

static status connect_to(redis_link *self, const char *url, error *err)
{
    const char *authority = json_member_string(live_run_settings(self->run), "ca_file");
    char *scheme = url_part(url, URL_SCHEME);
    char *host = url_host(url);
    char *port = url_part(url, URL_PORT);
    char *address = string_format("%s://%s:%s", strcmp(scheme, "rediss") == 0 ? "https" : "http",
                                  host, port != NULL ? port : "6379");
    char reason[CURL_ERROR_SIZE] = "";

    curl_easy_setopt(self->handle, CURLOPT_URL, address);
    curl_easy_setopt(self->handle, CURLOPT_CONNECT_ONLY, 1L);
    curl_easy_setopt(self->handle, CURLOPT_PROXY, "");
    curl_easy_setopt(self->handle, CURLOPT_SSL_ENABLE_ALPN, 0L);
    curl_easy_setopt(self->handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(self->handle, CURLOPT_CONNECTTIMEOUT, (long)PATIENCE_SECONDS);
    curl_easy_setopt(self->handle, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(self->handle, CURLOPT_XFERINFOFUNCTION, is_stopping);
    curl_easy_setopt(self->handle, CURLOPT_XFERINFODATA, self->run);
    curl_easy_setopt(self->handle, CURLOPT_ERRORBUFFER, reason);
    if (authority != NULL)
        curl_easy_setopt(self->handle, CURLOPT_CAINFO, authority);

    CURLcode code = curl_easy_perform(self->handle);

    curl_easy_setopt(self->handle, CURLOPT_ERRORBUFFER, NULL);
    if (code == CURLE_OK)
        code = curl_easy_getinfo(self->handle, CURLINFO_ACTIVESOCKET, &self->socket);
    free(scheme);
    free(host);
    free(port);
    free(address);
    if (code == CURLE_OK)
        return STATUS_OK;
    return error_set(err, STATUS_SYSTEM, "Redis at %s: %s%s", self->origin,
                     reason[0] != '\0' ? reason : curl_easy_strerror(code),
                     code == CURLE_PEER_FAILED_VERIFICATION
                         ? "; check the host, and name the certificate's authority in `ca_file`"
                         : "");
}

static status log_in(redis_link *self, const char *url, error *err)
{
    char *user = url_part(url, URL_USER);
    char *password = url_part(url, URL_PASSWORD);
    char *path = url_part(url, URL_PATH);
    bool has_password = slice_of(password).length > 0;
    bool has_number = slice_of(path).length > 1;

    if (has_password && slice_of(user).length > 0)
        REDIS_QUEUE(self, "AUTH", user, password);
    else if (has_password)
        REDIS_QUEUE(self, "AUTH", password);
    if (has_number)
        REDIS_QUEUE(self, "SELECT", path + 1);
    free(user);
    free(password);
    free(path);
    return redis_link_await(self, (size_t)has_password + has_number, err);
}

status redis_link_open(redis_link *out, live_run *run, error *err)
{
    const char *url = json_member_string(live_run_settings(run), "broker");

    *out = (redis_link){run, url_origin(url), curl_easy_init(), .reader = redisReaderCreate()};
    ASSERT(out->handle != NULL && out->reader != NULL);

    if (!url_has_scheme(url) || url_has_bare_password(url))
        return error_set(err, STATUS_INVALID,
                         "broker: expected a URL such as redis://user:password@host, with any @, / "
                         "or # of the password percent-encoded");

    status result = connect_to(out, url, err);

    return result == STATUS_OK ? log_in(out, url, err) : result;
}

void redis_link_close(redis_link *self)
{
    if (self->handle == NULL)
        return;
    curl_easy_cleanup(self->handle);
    redisReaderFree(self->reader);
    freeReplyObject(self->reply);
    buffer_free(&self->unsent);
    free(self->origin);
}

void redis_link_queue(redis_link *self, const char *const *words)
{
    int count = 0;
    char *command;

    while (words[count] != NULL)
        count++;

    long long length = redisFormatCommandArgv(&command, count, (const char **)words, NULL);

    ASSERT(length > 0);
    buffer_append_bytes(&self->unsent, command, (size_t)length);
    redisFreeCommand(command);
}

/* `waits` counts those since anything last moved. */
static status wait_for(redis_link *self, short event, int *waits, error *err)
{
    struct pollfd watched = {self->socket, event, 0};

    if (poll(&watched, 1, POLL_MS) > 0)
        return STATUS_OK;
    if (++*waits * POLL_MS >= PATIENCE_SECONDS * 1000 ||
        (*waits > 2 && live_run_is_stopping(self->run)))
        return fail(self, "it does not answer", err);
    return STATUS_OK;
}

static status send_queued(redis_link *self, error *err)
{
    status result = STATUS_OK;
    int waits = 0;

    for (slice rest = buffer_slice(&self->unsent); result == STATUS_OK && rest.length > 0;) {
        size_t sent = 0;
        CURLcode code = curl_easy_send(self->handle, rest.data, rest.length, &sent);

        if (code == CURLE_AGAIN)
            result = wait_for(self, POLLOUT, &waits, err);
        else if (code != CURLE_OK)
            result = fail(self, "the connection was lost", err);
        rest = slice_after(rest, sent);
    }
    buffer_clear(&self->unsent);
    return result;
}

static status receive(redis_link *self, error *err)
{
    char bytes[READ_SIZE];
    size_t count = 0;
    CURLcode code;

    for (int waits = 0;
         (code = curl_easy_recv(self->handle, bytes, sizeof bytes, &count)) == CURLE_AGAIN;) {
        if (wait_for(self, POLLIN, &waits, err) != STATUS_OK)
            return STATUS_SYSTEM;
    }
    if (code != CURLE_OK || count == 0)
        return fail(self, "the connection was lost; if it needs TLS, write rediss://", err);
    ASSERT(redisReaderFeed(self->reader, bytes, count) == REDIS_OK);
    return STATUS_OK;
}

status redis_link_await(redis_link *self, size_t count, error *err)
{
    status result = send_queued(self, err);

    while (result == STATUS_OK && count > 0) {
        void *reply = NULL;

        if (redisReaderGetReply(self->reader, &reply) != REDIS_OK)
            return fail(self, "this is not Redis's protocol; check the port", err);
        if (reply == NULL) {
            result = receive(self, err);
            continue;
        }
        count--;
        freeReplyObject(self->reply);
        self->reply = reply;
        if (self->reply->type == REDIS_REPLY_ERROR)
            result =
                error_set(err, STATUS_INVALID, "Redis at %s: %s", self->origin, self->reply->str);
    }
    return result;
}

#endif
