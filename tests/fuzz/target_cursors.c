/* A cursor. The first line has a search's parameters as a query string. The rest is laid over the
 * bytes of that search's real cursor by exclusive or, and the result is signed again, so that the
 * reader goes on past the signature. Without that it has to be refused. */
#include "api/parameters.h"
#include "search/reading.h"
#include "shop.h"

#include <sodium.h>

/* As in search/cursor.c. An input that changes nothing shows that they still are. */
enum { SIGNATURE_BYTES = 16, ALPHABET = sodium_base64_VARIANT_URLSAFE_NO_PADDING };
enum { MOST_BYTES = 256 };

static status search_with(json_object **answer, json_object *parameters, error *err)
{
    const read_request request = shop_request(parameters);
    buffer text = {0};
    status result = search_run(&text, shop_service(), &request, err);

    *answer = fuzz_accepts(result, err) ? fuzz_json(buffer_slice(&text)) : NULL;
    buffer_free(&text);
    return result;
}

static status resume(json_object *parameters, const unsigned char *bytes, size_t length, error *err)
{
    char text[sodium_base64_ENCODED_LEN(MOST_BYTES + SIGNATURE_BYTES, ALPHABET)];
    json_object *answer;

    json_set_string(parameters, "cursor",
                    sodium_bin2base64(text, sizeof text, bytes, length, ALPHABET));

    status result = search_with(&answer, parameters, err);

    ASSERT(result == STATUS_OK || result == STATUS_INVALID || result == STATUS_EXPIRED);
    json_object_put(answer);
    return result;
}

static void sign(unsigned char *bytes, size_t length)
{
    const read_request request = shop_request(NULL);
    reading within;
    error err;

    fuzz_require_ok(reading_begin(&within, shop_service(), &request, &err), &err);
    crypto_generichash(bytes + length, SIGNATURE_BYTES, bytes, length, within.view->cursor_key,
                       CURSOR_KEY_BYTES);
    reading_end(&within);
}

static void change_cursor(json_object *parameters, slice cursor, slice mask)
{
    unsigned char bytes[MOST_BYTES + SIGNATURE_BYTES] = {0};
    bool is_changed = false;
    size_t length;
    error err = {0};

    ASSERT(sodium_base642bin(bytes, MOST_BYTES, cursor.data, cursor.length, NULL, &length, NULL,
                             ALPHABET) == 0);
    for (size_t i = 0; i < mask.length; i++) {
        bytes[i] ^= (unsigned char)mask.data[i];
        is_changed |= mask.data[i] != 0;
    }
    if (is_changed)
        ASSERT(resume(parameters, bytes, MAXIMUM(length, mask.length), &err) == STATUS_INVALID);
    is_changed |= mask.length > length - SIGNATURE_BYTES;
    length = MAXIMUM(length - SIGNATURE_BYTES, mask.length);
    sign(bytes, length);

    status result = resume(parameters, bytes, length + SIGNATURE_BYTES, &err);

    if (!is_changed)
        fuzz_require_ok(result, &err);
}

static void run(slice input, arena *pool)
{
    slice query = fuzz_take_line(&input);
    json_object *parameters;
    json_object *answer = NULL;
    error err = {0};

    if (parameters_read(&parameters, query, SLICE(""), pool, &err) == STATUS_OK &&
        search_with(&answer, parameters, &err) == STATUS_OK && json_member(answer, "next") != NULL)
        change_cursor(parameters, json_slice(json_member(answer, "next")),
                      slice_first(input, MOST_BYTES));
    json_object_put(answer);
    json_object_put(parameters);
}

const fuzz_target fuzz_cursors = {"cursors", .run = run};
