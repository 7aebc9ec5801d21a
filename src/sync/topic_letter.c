#include "sync/topic_letter.h"

#include "base/utf8_text.h"

#include <sodium.h>

static void write_bytes(json_object *out, const char *name, const char *base64_name, slice bytes)
{
    if (utf8_is_text(bytes)) {
        json_set_slice(out, name, bytes);
        return;
    }

    size_t size = sodium_base64_encoded_len(bytes.length, sodium_base64_VARIANT_ORIGINAL);
    char *text = NEW_ARRAY(char, size);

    sodium_bin2base64(text, size, (const unsigned char *)bytes.data, bytes.length,
                      sodium_base64_VARIANT_ORIGINAL);
    json_set_string(out, base64_name, text);
    free(text);
}

void topic_letter_write(buffer *out, topic_bytes bytes, int64_t version)
{
    json_object *letter = json_object_new_object();

    write_bytes(letter, "key", "key_base64", bytes.key);
    if (bytes.is_tombstone)
        json_set_string(letter, "value", NULL);
    else
        write_bytes(letter, "value", "value_base64", bytes.value);
    json_set_integer(letter, "version", version);
    json_write_tree(out, letter);
    json_object_put(letter);
}

/* The data is NULL if the letter has neither member. */
static slice read_bytes(json_object *letter, const char *name, const char *base64_name, arena *pool)
{
    slice text = json_slice(json_member(letter, base64_name));
    size_t length = 0;

    if (json_member(letter, name) != NULL)
        return arena_copy(pool, json_slice(json_member(letter, name)));
    if (text.length == 0)
        return (slice){0};

    char *bytes = ARENA_ARRAY(pool, char, text.length);

    if (sodium_base642bin((unsigned char *)bytes, text.length, text.data, text.length, NULL,
                          &length, NULL, sodium_base64_VARIANT_ORIGINAL) != 0)
        length = 0;
    return (slice){bytes, length};
}

bool topic_letter_read(topic_bytes *out, int64_t *version, slice letter, arena *pool)
{
    json_object *parsed;
    error unused;

    if (json_parse(&parsed, letter, &unused) != STATUS_OK)
        return false;
    out->key = read_bytes(parsed, "key", "key_base64", pool);
    out->value = read_bytes(parsed, "value", "value_base64", pool);
    out->is_tombstone = out->value.data == NULL;
    *version = json_member_integer(parsed, "version");
    json_object_put(parsed);
    return *version != 0;
}
