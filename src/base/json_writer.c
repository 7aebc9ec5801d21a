#include "base/json_writer.h"

#include <unicode/utf8.h>

typedef signed char byte_vector __attribute__((vector_size(16)));

static bool is_plain(char byte)
{
    return (signed char)byte >= ' ' && byte != '"' && byte != '\\';
}

/* A vector's worth. */
static inline bool are_plain(const char *start)
{
    byte_vector bytes;
    uint64_t halves[2];

    memcpy(&bytes, start, sizeof bytes);
    bytes = (bytes < ' ') | (bytes == '"') | (bytes == '\\');
    memcpy(halves, &bytes, sizeof halves);
    return (halves[0] | halves[1]) == 0;
}

/* How many leading bytes are ASCII that needs no escape. */
static size_t plain_length(slice text)
{
    size_t at = 0;

    while (at + sizeof(byte_vector) <= text.length && are_plain(text.data + at))
        at += sizeof(byte_vector);

    /* The rest, with some that have passed already. */
    if (at > 0 && text.length - at < sizeof(byte_vector) &&
        are_plain(text.data + text.length - sizeof(byte_vector)))
        return text.length;
    while (at < text.length && is_plain(text.data[at]))
        at++;
    return at;
}

static void write_escape(buffer *out, UChar32 character)
{
    static const char originals[] = "\"\\\n\r\t";
    static const char letters[] = "\"\\nrt";
    const char *found = character > 0 ? strchr(originals, character) : NULL;

    if (found != NULL) {
        buffer_append_byte(out, '\\');
        buffer_append_byte(out, letters[found - originals]);
    } else {
        buffer_printf(out, "\\u%04x", character < 0 ? 0xFFFD : (unsigned)character);
    }
}

void json_write_string(buffer *out, slice text)
{
    size_t copied = 0;
    size_t at = 0;

    json_write_separator(out);
    buffer_append_byte(out, '"');
    while (at < text.length) {
        if (is_plain(text.data[at])) {
            at += plain_length(slice_after(text, at));
            continue;
        }

        size_t start = at;
        UChar32 character;

        U8_NEXT(text.data, at, text.length, character);
        if (character >= 0x80)
            continue;
        buffer_append_bytes(out, text.data + copied, start - copied);
        write_escape(out, character);
        copied = at;
    }
    buffer_append(out, slice_after(text, copied));
    buffer_append_byte(out, '"');
}

void json_write_key(buffer *out, slice name)
{
    json_write_string(out, name);
    buffer_append_byte(out, ':');
}

void json_write_integer(buffer *out, int64_t value)
{
    json_write_separator(out);
    buffer_append_integer(out, value);
}
