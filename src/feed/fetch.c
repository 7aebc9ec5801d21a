#include "feed/fetch.h"

#include "feed/fetch_settings.h"

#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

enum { START_SIZE = 4 * KIB };

typedef struct download {
    const fetch_request *request;
    FILE *file;
    uint64_t size;
} download;

bool fetch_is_url(const char *location)
{
    return url_has_scheme(location);
}

static status restart(void *context, error *err)
{
    download *target = context;

    if (target->file != NULL)
        fclose(target->file);
    target->size = 0;
    if ((target->file = fopen(target->request->path, "wbe")) == NULL)
        return error_system(err, "cannot write %s", target->request->path);
    return STATUS_OK;
}

static status write_piece(void *context, slice bytes, uint64_t expected, error *err)
{
    download *target = context;

    if (fwrite(bytes.data, 1, bytes.length, target->file) != bytes.length)
        return error_system(err, "cannot write %s", target->request->path);
    target->size += bytes.length;
    progress_report(target->request->reporter, "Downloading", target->size, expected);
    return STATUS_OK;
}

/* The name of the first element or document type, if the text starts with markup. */
static slice first_tag(const char *text)
{
    static const char *const spaces = " \t\r\n";

    text += strspn(text, "\xEF\xBB\xBF \t\r\n");
    while (strncmp(text, "<?", 2) == 0 || strncmp(text, "<!--", 4) == 0) {
        const char *closing = text[1] == '?' ? "?>" : "-->";

        if ((text = strstr(text, closing)) == NULL)
            return SLICE("");
        text += strlen(closing);
        text += strspn(text, spaces);
    }
    if (*text++ != '<')
        return SLICE("");
    if (strncasecmp(text, "!doctype", strlen("!doctype")) == 0) {
        text += strlen("!doctype");
        text += strspn(text, spaces);
    }
    return (slice){text, strcspn(text, " \t\r\n/>")};
}

/* Unpacks gzip, and says whether it had to. */
static bool read_start(char out[START_SIZE], const char *path)
{
    gzFile file = gzopen(path, "rbe");
    bool is_gzip = false;

    memset(out, 0, START_SIZE);
    if (file != NULL) {
        gzread(file, out, START_SIZE - 1);
        is_gzip = gzdirect(file) == 0;
        gzclose(file);
    }
    return is_gzip;
}

/* Some servers compress even a gzip, zip or zstd file when they may. */
static bool is_packed_twice(const char *path)
{
    char start[START_SIZE];

    return read_start(start, path) &&
           (memcmp(start, "\x1F\x8B", 2) == 0 || memcmp(start, "PK\x03\x04", 4) == 0 ||
            memcmp(start, "\x28\xB5\x2F\xFD", 4) == 0);
}

/* Content-Type cannot tell: many shops send good feeds as text/html. */
static bool is_web_page(const char *path)
{
    static const char *const page_tags[] = {"html", "head", "script", "h1", "div", "br", "b"};
    char start[START_SIZE];

    read_start(start, path);

    slice tag = first_tag(start);

    for (size_t i = 0; i < COUNT_OF(page_tags); i++) {
        if (slice_is_ignoring_case(tag, page_tags[i]))
            return true;
    }
    return false;
}

static status check_body(const http_response *response, const char *path, error *err)
{
    /* 202 is "still being made", 204 "nothing" and 206 "a part". */
    if (response->code != 200 && response->code != 203)
        return error_set(err, STATUS_INVALID,
                         "the server answered %d, not 200 with a whole feed; try again later",
                         response->code);
    if (is_web_page(path))
        return error_set(err, STATUS_INVALID,
                         "the server sent a web page, not a feed; open the URL in a browser to see "
                         "if it shows an error or asks for a login");
    return STATUS_OK;
}

static status save(http_response *response, const fetch_request *request, bool accepts_gzip,
                   arena *pool, error *err)
{
    download target = {.request = request};
    http_sink sink = {restart, write_piece, &target};
    http_request get;
    status result = fetch_settings_read(&get, request->settings, pool, err);

    if (result != STATUS_OK)
        return result;
    get.url = request->url;
    get.etag = request->etag;
    get.last_modified = request->last_modified;
    get.allows_ftp = true;
    get.redirect_hosts = request->redirect_hosts;
    get.sink = &sink;
    get.patience.cancelled = request->cancelled;

    /* The feed's reader unpacks it, and unlike libcurl notices a cut-off stream or a bomb. */
    get.accepts_gzip = accepts_gzip;
    buffer_free(&response->body);
    result = http_send(response, NULL, &get, err);
    if (target.file != NULL && fclose(target.file) != 0 && result == STATUS_OK)
        result = error_system(err, "cannot write %s", request->path);
    if (result == STATUS_TOO_LARGE)
        error_append(err, "; raise max_size if that is as it should be");
    return result;
}

/* A 304 need not repeat what it confirms. */
static void keep_validator(char out[HTTP_HEADER_SIZE], const char *received, const char *confirmed)
{
    snprintf(out, HTTP_HEADER_SIZE, "%s",
             received[0] == '\0' && confirmed != NULL ? confirmed : received);
}

status fetch_feed(fetch_result *out, const fetch_request *request, error *err)
{
    http_response response = {0};
    arena pool = {0};
    status result = save(&response, request, true, &pool, err);

    if (result == STATUS_OK && is_packed_twice(request->path))
        result = save(&response, request, false, &pool, err);

    bool is_modified = response.code != HTTP_NOT_MODIFIED;
    fetch_result found = {.is_modified = is_modified, .size = response.size};

    if (result == STATUS_OK && is_modified)
        result = check_body(&response, request->path, err);
    if (result != STATUS_OK || !is_modified)
        unlink(request->path);
    keep_validator(found.etag, response.etag, is_modified ? NULL : request->etag);
    keep_validator(found.last_modified, response.last_modified,
                   is_modified ? NULL : request->last_modified);
    *out = result == STATUS_OK ? found : (fetch_result){0};
    if (result != STATUS_OK) {
        char *printable = url_printable(request->url);

        error_prefix(err, "%s: ", request->name != NULL ? request->name : printable);
        free(printable);
    }
    buffer_free(&response.body);
    arena_free(&pool);
    return result;
}
