#include "api/compression.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
    LEAST_BYTES = KIB,
    MOST_BYTES = 1024 * MIB, /* zlib counts in 32 bits */
    GZIP_WINDOW = MAX_WBITS + 16,
    MEMORY_LEVEL = 8,
};

/* Of what follows a coding's semicolon: `q=0` and `q=0.000` refuse it. */
static bool is_refused(slice weight)
{
    slice name = {0};

    slice_split(&name, &weight, '=');
    for (size_t i = 0; i < weight.length; i++) {
        if (ascii_is_digit(weight.data[i]) && weight.data[i] != '0')
            return false;
    }
    return slice_is_ignoring_case(slice_trim(name), "q");
}

bool compression_is_accepted(const http_request *request)
{
    slice rest = http_request_header(request, "Accept-Encoding");
    bool takes_any = false;

    for (slice item; slice_split(&item, &rest, ',');) {
        slice coding = {0};

        slice_split(&coding, &item, ';');
        coding = slice_trim(coding);
        if (slice_is_ignoring_case(coding, "gzip"))
            return !is_refused(item);
        takes_any |= slice_is(coding, "*") && !is_refused(item);
    }
    return takes_any;
}

static bool pack(buffer *out, slice plain)
{
    z_stream stream = {.next_in = (const Bytef *)plain.data, .avail_in = (uInt)plain.length};

    /* Higher levels take longer than the search did, to save a few bytes in a hundred. */
    if (plain.length < LEAST_BYTES || plain.length > MOST_BYTES ||
        deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return false;
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in);
    stream.next_out = (Bytef *)buffer_reserve(out, stream.avail_out);

    int outcome = deflate(&stream, Z_FINISH);

    ASSERT(outcome == Z_STREAM_END);
    out->length = stream.total_out;
    deflateEnd(&stream);
    return true;
}

/* Once for all who are sent it. */
static bool compress_shared(http_reply *reply)
{
    shared_text *shared = reply->shared;
    buffer packed = {0};

    if (shared->packed == NULL) {
        if (!pack(&packed, reply->lent))
            return false;
        shared_text_keep_packed(shared, packed);
    }
    reply->lent = buffer_slice(shared->packed);
    return true;
}

bool compression_apply(http_reply *reply)
{
    buffer packed = {0};

    if (reply->shared != NULL)
        return compress_shared(reply);
    if (!pack(&packed, http_reply_content(reply)))
        return false;
    http_reply_return_lent(reply);
    buffer_free(&reply->body);
    reply->body = packed;
    return true;
}
