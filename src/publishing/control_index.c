#include "publishing/control_index.h"

#include "base/json_writer.h"

#include <inttypes.h>
#include <sodium.h>
#include <zstd.h>

enum {
    /* In base64, a piece that does not shrink still passes a proxy that takes 1 MiB. */
    PIECE_BYTES = 512 * KIB,
    HASH_BYTES = 16,
    COMPRESSION_LEVEL = 1,
    ALPHABET = sodium_base64_VARIANT_ORIGINAL,
};

static status call(json_object **out, const control_index *self, const char *method,
                   const char *rest_of_path, slice body, error *err)
{
    char *path = string_format("/%s" CONTROL_ENDING "%s", cluster_settings_of(self->remote)->alias,
                               rest_of_path);
    const cluster_request request = {method,
                                     path,
                                     body,
                                     .timeout_ms = self->timeout_ms,
                                     .retries = self->retries,
                                     .cancelled = self->cancelled};
    status result = cluster_call(out, self->remote, &request, err);

    free(path);
    return result;
}

status control_index_create(const control_index *self, error *err)
{
    const slice definition =
        SLICE("{\"settings\":{\"number_of_shards\":1,\"auto_expand_replicas\":\"0-2\"},"
              "\"mappings\":{\"dynamic\":false,"
              "\"properties\":{\"part\":{\"type\":\"keyword\"}}}}");
    status result = call(NULL, self, "PUT", "", definition, err);

    return result == STATUS_CONFLICT ? STATUS_OK : result;
}

status control_head_read(json_object **out, const control_index *self, error *err)
{
    status result = call(out, self, "GET", "/_source/" CONTROL_HEAD_ID, SLICE(""), err);

    return result == STATUS_NOT_FOUND ? STATUS_OK : result;
}

status control_head_write(const control_index *self, json_object *head, bool is_first, error *err)
{
    char *path =
        string_format("/_doc/" CONTROL_HEAD_ID "?version_type=external_gte&version=%" PRId64 "%s",
                      json_member_integer(head, "edition"), is_first ? "&refresh=true" : "");
    status result = call(NULL, self, "PUT", path, json_text(head), err);

    free(path);
    return result;
}

void control_head_list_parts(string_table *out, json_object *head)
{
    static const char *const groups[] = {"access", "pages", "view"};

    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        json_object *parts = json_member(json_member(head, groups[i]), "parts");

        if (!json_object_is_type(parts, json_type_object))
            continue;
        json_object_object_foreach (parts, role, name) {
            (void)role;
            string_table_add(out, json_slice(name));
        }
    }
}

const char *control_head_part(json_object *head, const char *group, const char *role)
{
    return json_member_string(json_member(json_member(head, group), "parts"), role);
}

char *control_part_name(slice bytes)
{
    unsigned char hash[HASH_BYTES];
    char digits[2 * HASH_BYTES + 1];

    crypto_generichash(hash, sizeof hash, (const unsigned char *)bytes.data, bytes.length, NULL, 0);
    return string_format("%s-%zu", sodium_bin2hex(digits, sizeof digits, hash, sizeof hash),
                         bytes.length);
}

static void write_piece(buffer *out, const char *name, slice piece)
{
    size_t room = ZSTD_compressBound(piece.length);
    unsigned char *packed = NEW_ARRAY(unsigned char, room);
    size_t length = ZSTD_compress(packed, room, piece.data, piece.length, COMPRESSION_LEVEL);

    ASSERT(!ZSTD_isError(length));
    room = sodium_base64_ENCODED_LEN(length, ALPHABET);
    buffer_printf(out, "{\"part\":\"%s\",\"bytes\":\"", name);
    out->length +=
        strlen(sodium_bin2base64(buffer_reserve(out, room), room, packed, length, ALPHABET));
    buffer_append(out, SLICE("\"}"));
    free(packed);
}

status control_part_write(const control_index *self, const char *name, slice bytes, error *err)
{
    buffer document = {0};
    status result = STATUS_OK;

    for (size_t at = 0; result == STATUS_OK && at < bytes.length; at += PIECE_BYTES) {
        char *path = string_format("/_doc/%s.%zu", name, at / PIECE_BYTES);

        buffer_clear(&document);
        write_piece(&document, name, slice_first(slice_after(bytes, at), PIECE_BYTES));
        result = call(NULL, self, "PUT", path, buffer_slice(&document), err);
        free(path);
    }
    buffer_free(&document);
    return result;
}

/* False if it is not a piece of that length. */
static bool append_piece(buffer *out, slice text, size_t expected)
{
    unsigned char *packed = NEW_ARRAY(unsigned char, text.length + 1);
    size_t length;
    bool is_whole =
        sodium_base642bin(packed, text.length, text.data, text.length, NULL, &length, NULL,
                          ALPHABET) == 0 &&
        ZSTD_decompress(buffer_reserve(out, expected), expected, packed, length) == expected;

    out->length += is_whole ? expected : 0;
    free(packed);
    return is_whole;
}

status control_part_read(buffer *out, const control_index *self, const char *name, error *err)
{
    size_t digits = strspn(name, "0123456789abcdef");
    int64_t length = 0;
    bool is_sound = name[digits] == '-' && slice_to_integer(&length, slice_of(name + digits + 1));
    status result = STATUS_OK;

    while (is_sound && result == STATUS_OK && (int64_t)out->length < length) {
        char *path = string_format("/_source/%s.%zu", name, out->length / PIECE_BYTES);
        json_object *piece;

        if ((result = call(&piece, self, "GET", path, SLICE(""), err)) == STATUS_OK)
            is_sound = append_piece(out, json_slice(json_member(piece, "bytes")),
                                    MINIMUM((size_t)length - out->length, PIECE_BYTES));
        json_object_put(piece);
        free(path);
    }

    char *found = control_part_name(buffer_slice(out));

    if (result == STATUS_OK && strcmp(found, name) != 0)
        result = error_set(err, STATUS_CORRUPT,
                           "the index %s" CONTROL_ENDING " is damaged; delete it, and run `aisle "
                           "publish` on the primary",
                           cluster_settings_of(self->remote)->alias);
    free(found);
    return result;
}

status control_index_sweep(const control_index *self, const string_table *kept, error *err)
{
    buffer query = {0};

    buffer_append(&query,
                  SLICE("{\"query\":{\"bool\":{\"filter\":{\"exists\":{\"field\":\"part\"}},"
                        "\"must_not\":{\"terms\":{\"part\":["));
    for (size_t i = 0; i < string_table_count(kept); i++)
        json_write_string(&query, string_table_get(kept, i));
    buffer_append(&query, SLICE("]}}}}}"));

    /* A part that is written again meanwhile is a conflict, and stays. */
    status result =
        call(NULL, self, "POST", "/_delete_by_query?conflicts=proceed", buffer_slice(&query), err);

    buffer_free(&query);
    return result;
}
