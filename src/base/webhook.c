#include "base/webhook.h"

#include "base/clock.h"
#include "base/url.h"

#include <inttypes.h>
#include <sodium.h>

enum { DEFAULT_TOTAL_MS = 15000, ID_BYTES = 16 };

static status read_key(buffer *key, const char *secret, error *err)
{
    const slice prefix = SLICE("whsec_");
    slice text = slice_of(secret);

    if (text.length == 0)
        return error_set(err, STATUS_INVALID, "the secret is empty; give one or leave it out");
    if (!slice_starts_with(text, prefix)) {
        buffer_append(key, text);
        return STATUS_OK;
    }
    text = slice_after(text, prefix.length);
    if (sodium_base642bin((unsigned char *)buffer_reserve(key, text.length), text.length, text.data,
                          text.length, "=", &key->length, NULL,
                          sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0 ||
        key->length == 0)
        return error_set(err, STATUS_INVALID,
                         "a secret that starts with whsec_ must go on in base64; make one with "
                         "`echo whsec_$(openssl rand -base64 32)`");
    return STATUS_OK;
}

status webhook_sign(buffer *out, const char *secret, const char *id, int64_t timestamp, slice json,
                    error *err)
{
    buffer key = {0};
    status result = read_key(&key, secret, err);

    if (result == STATUS_OK) {
        char *start = string_format("%s.%" PRId64 ".", id, timestamp);
        crypto_auth_hmacsha256_state state;
        unsigned char code[crypto_auth_hmacsha256_BYTES];
        char encoded[2 * sizeof code];

        crypto_auth_hmacsha256_init(&state, (const unsigned char *)key.data, key.length);
        crypto_auth_hmacsha256_update(&state, (const unsigned char *)start, strlen(start));
        crypto_auth_hmacsha256_update(&state, (const unsigned char *)json.data, json.length);
        crypto_auth_hmacsha256_final(&state, code);
        sodium_bin2base64(encoded, sizeof encoded, code, sizeof code,
                          sodium_base64_VARIANT_ORIGINAL);
        buffer_printf(out, "v1,%s", encoded);
        free(start);
    }
    buffer_free(&key);
    return result;
}

status webhook_check(const webhook *target, error *err)
{
    buffer key = {0};
    status result = http_check_url(target->url, false, err);

    if (result == STATUS_OK && target->secret != NULL)
        result = read_key(&key, target->secret, err);
    buffer_free(&key);
    return result;
}

/* Each attempt is signed anew, since receivers refuse an old timestamp. */
static status post_once(http_response *response, const webhook *target, http_client *client,
                        const char *id, slice json, error *err)
{
    int64_t now = clock_now();
    char *id_header = string_format("webhook-id: %s", id);
    char *time_header = string_format("webhook-timestamp: %" PRId64, now);
    buffer signature = {0};
    status result = STATUS_OK;

    buffer_append_string(&signature, "webhook-signature: ");
    if (target->secret != NULL)
        result = webhook_sign(&signature, target->secret, id, now, json, err);

    const slice headers[] = {SLICE("Content-Type: application/json"), slice_of(id_header),
                             slice_of(time_header), buffer_slice(&signature)};
    http_request request = {.url = target->url,
                            .method = "POST",
                            .body = json,
                            .headers = {headers, COUNT_OF(headers) - (target->secret == NULL)},
                            .ca_file = target->ca_file,
                            .patience = target->patience};

    request.patience.retries = 0;
    if (request.patience.total_ms == 0)
        request.patience.total_ms = DEFAULT_TOTAL_MS;
    if (result == STATUS_OK)
        result = http_send(response, client, &request, err);
    buffer_free(&response->body);
    buffer_free(&signature);
    free(id_header);
    free(time_header);
    return result;
}

status webhook_post(const webhook *target, http_client *client, const char *id, slice json,
                    error *err)
{
    char random_id[sizeof "msg_" + 2 * ID_BYTES] = "msg_";
    http_response response = {0};
    int attempts = 0;
    status result;

    if (id == NULL) {
        unsigned char bytes[ID_BYTES];

        ASSERT(sodium_init() >= 0);
        randombytes_buf(bytes, sizeof bytes);
        sodium_bin2hex(random_id + strlen(random_id), 2 * ID_BYTES + 1, bytes, sizeof bytes);
        id = random_id;
    }
    do {
        attempts++;
        result = post_once(&response, target, client, id, json, err);
    } while (result != STATUS_OK && http_wait_to_retry(&target->patience, &response, attempts));
    if (result != STATUS_OK) {
        char *origin = url_origin(target->url);

        if (attempts > 1)
            error_append(err, " (tried %d times)", attempts);
        error_prefix(err, "the webhook at %s: ", origin);
        free(origin);
    }
    return result;
}
