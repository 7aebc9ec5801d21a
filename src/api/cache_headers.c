#include "api/cache_headers.h"

#include "base/clock.h"
#include "search/surrogate_keys.h"

#include <sodium.h>

/* A cache counts an answer's age from when it gets it. */
enum { TRANSIT_MICROSECONDS = 100 * 1000, TAG_DIGITS = 2 * sizeof(uint64_t) };

#define VARY "Accept, Accept-Encoding, Aisle-Version, Authorization"

/* A tag is W/"DIGITS" or, for an answer with a cursor, W/"DIGITS-UNTIL". The caller's copy has its
 * own cursor, so it is good only until its own time, which then becomes the answer's. */
static bool has_copy(freshness *answer, slice digits, const route_call *call)
{
    slice rest = http_request_header(call->http, "If-None-Match");

    for (slice item; slice_split(&item, &rest, ',');) {
        slice weakness = {0};
        slice tag = {0};
        slice hash = {0};
        int64_t until;

        if (slice_is(slice_trim(item), "*"))
            return true;
        slice_split(&weakness, &item, '"');
        slice_split(&tag, &item, '"');
        slice_split(&hash, &tag, '-');
        if (!slice_equals(hash, digits))
            continue;
        if (answer->cursor_until == INT64_MAX)
            return true;
        if (slice_to_integer(&until, tag) && until > call->request.now &&
            until <= call->request.now + CURSOR_REUSE_SECONDS) {
            answer->cursor_until = until;
            return true;
        }
    }
    return false;
}

static buffer *begin_header(http_reply *reply, slice name)
{
    buffer_append(&reply->headers, name);
    buffer_append_byte(&reply->headers, '\0');
    return &reply->headers;
}

static void add_tag(http_reply *reply, slice digits, int64_t cursor_until)
{
    buffer *out = begin_header(reply, SLICE("ETag"));

    buffer_append(out, SLICE("W/\""));
    buffer_append(out, digits);
    if (cursor_until != INT64_MAX) {
        buffer_append_byte(out, '-');
        buffer_append_integer(out, cursor_until);
    }
    buffer_append(out, SLICE("\"\0"));
}

static void add_lifetime(http_reply *reply, const cache_settings *settings, const freshness *answer,
                         bool is_public)
{
    int64_t arrival =
        (clock_now_in_microseconds() + TRANSIT_MICROSECONDS) / MICROSECONDS_PER_SECOND;
    int64_t left = MAXIMUM(MINIMUM(answer->holds_until, answer->cursor_until) - arrival - 1, 0);
    buffer *out = begin_header(reply, SLICE("Cache-Control"));

    buffer_append_string(out, is_public ? "public, max-age=" : "private, max-age=");
    buffer_append_integer(out, MINIMUM(left, settings->max_age));
    if (is_public) {
        buffer_append(out, SLICE(", s-maxage="));
        buffer_append_integer(out,
                              answer->is_overtaken ? 0 : MINIMUM(left, settings->shared_max_age));
    }
    buffer_append(out, SLICE(", must-revalidate\0"));
}

static bool is_of_one_offer(const route *found)
{
    return slice_ends_with(slice_of(found->path), SLICE("/offers/{source}/{id}"));
}

/* The body stays: the library then gives its length, as a 304 may, and does not send it. */
static void tag_reply(http_reply *reply, freshness *answer, const route_call *call)
{
    char digits[TAG_DIGITS + 1];

    sodium_bin2hex(digits, sizeof digits, (const unsigned char *)&answer->tag, sizeof answer->tag);
    if (has_copy(answer, slice_of(digits), call))
        reply->code = HTTP_UNCHANGED;
    add_tag(reply, slice_of(digits), answer->cursor_until);
}

void cache_headers_revalidate(http_reply *reply, const route_call *call)
{
    freshness answer = {slice_hash(http_reply_content(reply)), .cursor_until = INT64_MAX};

    tag_reply(reply, &answer, call);
    http_reply_add_header(reply, "Cache-Control", "no-cache");
    http_reply_add_header(reply, "Vary", "Accept-Encoding");
}

void cache_headers_allow(http_reply *reply, const route *found, const route_call *call,
                         freshness answer)
{
    /* Any credentials count, also those meant for a proxy in front. */
    bool is_public = http_request_header(call->http, "Authorization").length == 0;
    slice catalog_name = call->request.catalog;

    tag_reply(reply, &answer, call);
    add_lifetime(reply, &call->backend->caches.settings, &answer, is_public);
    buffer_append(begin_header(reply, SLICE("Vary")), SLICE(VARY "\0"));
    if (!is_public)
        return;

    buffer *keys = begin_header(reply, SLICE("Surrogate-Key"));

    surrogate_key_of_catalog(keys, catalog_name);
    /* With its related offers, one offer is a list too. */
    if (is_of_one_offer(found) && json_member(call->request.parameters, "expand") == NULL)
        surrogate_key_of_offer(keys, catalog_name, call->placeholders[1], call->placeholders[2]);
    else
        surrogate_key_of_lists(keys, catalog_name);
    buffer_append_byte(keys, '\0');
}

void cache_headers_forbid(http_reply *reply)
{
    http_reply_add_header(reply, "Cache-Control", "no-store");
}

void cache_headers_announce(http_reply *reply, const route *found, const route_call *call)
{
    slice catalog_name = call->request.catalog;
    buffer *keys = begin_header(reply, SLICE("Aisle-Purge"));

    if (is_of_one_offer(found)) {
        surrogate_key_of_lists(keys, catalog_name);
        surrogate_key_of_offer(keys, catalog_name, call->placeholders[1], call->placeholders[2]);
    } else {
        surrogate_key_of_catalog(keys, catalog_name);
    }
    buffer_append_byte(keys, '\0');
}
