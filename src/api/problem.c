#include "api/problem.h"

#include "base/json_writer.h"

#include <errno.h>
#include <microhttpd.h>

unsigned problem_code_of(status failure)
{
    switch (failure) {
    case STATUS_INVALID:
    case STATUS_TRUNCATED:
        return HTTP_BAD_REQUEST;
    case STATUS_TOO_LARGE:
        return HTTP_CONTENT_TOO_LARGE;
    case STATUS_NOT_FOUND:
        return HTTP_NOT_FOUND;
    case STATUS_DENIED:
        return HTTP_UNAUTHORIZED;
    case STATUS_FORBIDDEN:
        return HTTP_FORBIDDEN;
    case STATUS_EXPIRED:
        return HTTP_GONE;
    case STATUS_CONFLICT:
        return HTTP_CONFLICT;
    case STATUS_OVERLOADED:
        return HTTP_TOO_MANY_REQUESTS;
    case STATUS_LATE:
    case STATUS_UNAVAILABLE:
        return HTTP_UNAVAILABLE;
    default:
        return HTTP_INTERNAL_ERROR;
    }
}

/* The message itself names the server's files, which are no business of a caller. */
static const char *describe_our_fault(const error *err)
{
    if (err->system_code == ENOSPC || err->system_code == EDQUOT)
        return "the server's disk is full, and its log names the file; send this again once there "
               "is room";
    if (err->system_code == EIO || err->system_code == EROFS)
        return "the server's disk failed, and its log names the file; send this again once it "
               "works";
    return "the server could not answer; its log says why";
}

void problem_write(http_reply *reply, unsigned code, const error *err)
{
    bool is_ours = code == HTTP_INTERNAL_ERROR;
    buffer *out = &reply->body;

    reply->code = code;
    reply->content_type = "application/problem+json";
    buffer_clear(&reply->headers);
    if (code == HTTP_UNAUTHORIZED)
        http_reply_add_header(reply, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer realm=\"aisle\"");
    if (code == HTTP_UNAVAILABLE)
        http_reply_add_header(reply, MHD_HTTP_HEADER_RETRY_AFTER, "5");
    buffer_clear(out);
    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "type");
    json_write_string(out, SLICE("about:blank"));
    JSON_WRITE_KEY(out, "title");
    json_write_string(out, slice_of(MHD_get_reason_phrase_for(code)));
    JSON_WRITE_KEY(out, "status");
    json_write_integer(out, code);
    JSON_WRITE_KEY(out, "detail");
    json_write_string(out, slice_of(is_ours ? describe_our_fault(err) : err->message));
    if (!is_ours && err->parameter[0] != '\0') {
        JSON_WRITE_KEY(out, "parameter");
        json_write_string(out, slice_of(err->parameter));
    }
    json_write_close(out, '}');
}
