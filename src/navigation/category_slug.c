#include "navigation/category_slug.h"

#include "model/offer.h"
#include "text/romanize.h"
#include "text/value_key.h"

#include <sodium.h>

enum { HASH_BYTES = 6, HASH_DIGITS = 2 * HASH_BYTES, LONGEST_PLAIN = 100, LONGEST_NAME = 60 };

void category_key_write(buffer *out, slice typed_path)
{
    buffer path = {0};

    category_write_path(&path, typed_path);
    if (path.length > 0)
        value_key_write(out, FIELD_TYPE_CATEGORY, buffer_slice(&path));
    buffer_free(&path);
}

static bool is_slug_letter(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= '0' && character <= '9');
}

static bool ends_in_hash(slice slug)
{
    size_t start = slug.length;

    while (start > 0 && strchr("0123456789abcdef", slug.data[start - 1]) != NULL)
        start--;
    return slug.length - start == HASH_DIGITS && (start == 0 || slug.data[start - 1] == '-');
}

slice category_slug_identity(slice slug)
{
    return ends_in_hash(slug) ? slice_after(slug, slug.length - HASH_DIGITS) : slug;
}

/* The path can be read back from such a slug, so no other has it. False if it is not plain. */
static bool write_plain(buffer *out, slice path)
{
    size_t start = out->length;

    for (size_t i = 0; i < path.length; i++) {
        char next = path.data[i];
        bool is_between = i > 0 && i + 1 < path.length && is_slug_letter(path.data[i - 1]);

        if (is_slug_letter(next))
            buffer_append_byte(out, next);
        else if (is_between && (next == ' ' || next == VALUE_KEY_LEVEL))
            buffer_append_string(out, next == ' ' ? "-" : "--");
        else
            return false;
    }

    slice slug = slice_after(buffer_slice(out), start);

    return slug.length > 0 && slug.length <= LONGEST_PLAIN && !ends_in_hash(slug);
}

/* Each word with a hyphen after it. */
static void write_words(buffer *out, slice name)
{
    size_t start = out->length;
    buffer latin = {0};

    romanize(&latin, name);
    buffer_append_byte(&latin, ' ');
    for (size_t i = 0; i < latin.length; i++) {
        char next = latin.data[i];
        bool is_in_word = out->length > start && out->data[out->length - 1] != '-';

        if (is_slug_letter(next) && out->length - start < LONGEST_NAME)
            buffer_append_byte(out, next);
        else if (is_in_word && next != '\'')
            buffer_append_byte(out, '-');
    }
    buffer_free(&latin);
}

void category_slug_write(buffer *out, slice key)
{
    slice path = slice_after(key, VALUE_KEY_TEXTS.length);
    const char *mark = memrchr(path.data, VALUE_KEY_LEVEL, path.length);
    unsigned char hash[crypto_generichash_BYTES_MIN];
    char digits[HASH_DIGITS + 1];
    size_t start = out->length;

    if (write_plain(out, path))
        return;
    out->length = start;
    write_words(out, mark != NULL ? slice_after(path, (size_t)(mark - path.data) + 1) : path);

    /* Not a fast hash, with which a merchant could take another category's slug on purpose. */
    crypto_generichash(hash, sizeof hash, (const unsigned char *)path.data, path.length, NULL, 0);
    buffer_append_string(out, sodium_bin2hex(digits, sizeof digits, hash, HASH_BYTES));
}
