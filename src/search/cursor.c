#include "search/cursor.h"

#include "base/json_writer.h"
#include "search/parameter.h"

#include <sodium.h>

enum {
    LIFETIME_MINUTES = 5,
    LIFETIME_SECONDS = LIFETIME_MINUTES * 60,
    SIGNATURE_BYTES = 16,
    ALPHABET = sodium_base64_VARIANT_URLSAFE_NO_PADDING,
};

/* The engine's position follows, and then the signature of both. */
typedef struct cursor_head {
    view_name view;
    int64_t now;
    int64_t expires;
    uint64_t query_hash;
    uint64_t is_degraded; /* as wide as the rest, so that there is no padding */
} cursor_head;

static void sign(unsigned char *signature, const reading *within, const unsigned char *bytes,
                 size_t length)
{
    crypto_generichash(signature, SIGNATURE_BYTES, bytes, length, within->view->cursor_key,
                       CURSOR_KEY_BYTES);
}

void cursor_write(buffer *out, const reading *within, const search_request *request, slice position)
{
    bool may_be_reused = within->trace != NULL && !within->trace->is_resumed;
    int64_t last_given = within->clock_time + (may_be_reused ? CURSOR_REUSE_SECONDS : 0);
    const cursor_head head = {view_name_of(within->view), within->now,
                              last_given + LIFETIME_SECONDS, request->hash, within->is_degraded};
    size_t signed_length = sizeof head + position.length;
    size_t length = signed_length + SIGNATURE_BYTES;

    if (position.length == 0) {
        json_write_raw(out, SLICE("null"));
        return;
    }

    unsigned char *bytes = ARENA_ARRAY(&within->desk->pool, unsigned char, length);
    size_t room = sodium_base64_ENCODED_LEN(length, ALPHABET);

    memcpy(mempcpy(bytes, &head, sizeof head), position.data, position.length);
    sign(bytes + signed_length, within, bytes, signed_length);
    json_write_string(out, slice_of(sodium_bin2base64(ARENA_ARRAY(&within->desk->pool, char, room),
                                                      room, bytes, length, ALPHABET)));
    view_pin(within->view, head.expires);
    if (may_be_reused)
        within->trace->cursor_until = last_given;
}

static bool decode(cursor_head *head, slice *position, const reading *within, slice text)
{
    unsigned char *bytes = ARENA_ARRAY(&within->desk->pool, unsigned char, text.length);
    unsigned char signature[SIGNATURE_BYTES];
    size_t length;

    if (sodium_base642bin(bytes, text.length, text.data, text.length, NULL, &length, NULL,
                          ALPHABET) != 0 ||
        length <= sizeof *head + SIGNATURE_BYTES)
        return false;
    length -= SIGNATURE_BYTES;
    sign(signature, within, bytes, length);
    memcpy(head, bytes, sizeof *head);
    *position = (slice){(const char *)bytes + sizeof *head, length - sizeof *head};
    return sodium_memcmp(signature, bytes + length, SIGNATURE_BYTES) == 0;
}

/* A cursor keeps its view, and must not keep open what has since been closed. */
static status check_channel(const reading *live, slice name, error *err)
{
    const channel *sold_on;
    status result = reading_find_channel(&sold_on, live, name, err);

    if (result == STATUS_DENIED || result == STATUS_FORBIDDEN)
        return result;
    err->parameter[0] = '\0';
    return STATUS_OK;
}

static status check_fields(const reading *live, const view *earlier, error *err)
{
    if (field_schema_equals(reading_schema(live), &earlier->release.schema) &&
        (live->sees_private ||
         slice_is(slice_of(live->view->release.private_fields), earlier->release.private_fields)))
        return STATUS_OK;
    error_write(err, "the catalog's settings have changed; start again without the cursor");
    error_blame(err, "cursor");
    return STATUS_EXPIRED;
}

status cursor_resume(reading *within, search_request *request, error *err)
{
    cursor_head head;
    view *earlier;
    status result;

    if (request->cursor.length == 0)
        return STATUS_OK;
    if ((result = check_channel(within, request->channel, err)) != STATUS_OK)
        return result;
    if (!decode(&head, &request->query.after, within, request->cursor))
        return parameter_error(err, "cursor",
                               "this catalog gave out no such cursor; pass `next` unchanged");
    if (head.query_hash != request->hash)
        return parameter_error(err, "cursor",
                               "the cursor is of another search; send it with the same q, filter, "
                               "sort, group, slice, channel, location and key as the first page");
    if (head.expires < within->clock_time ||
        (earlier = served_catalog_earlier(within->catalog, head.view)) == NULL) {
        error_write(err,
                    "the cursor was unused for %d minutes, or its release is gone; start again "
                    "without it",
                    LIFETIME_MINUTES);
        error_blame(err, "cursor");
        return STATUS_EXPIRED;
    }
    result = check_fields(within, earlier, err);
    view_release(within->view);
    within->view = earlier;
    within->now = head.now;
    within->is_degraded = head.is_degraded;
    if (within->trace != NULL) {
        within->trace->is_resumed = true;
        within->trace->is_flawed |= within->is_degraded;
    }
    request->query.offset = 0; /* the first page's, which the position already includes */
    return result;
}
