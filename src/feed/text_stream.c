#include "feed/text_stream.h"

#include "feed/byte_scan.h"

#include <unicode/ucnv.h>

enum {
    HEAD_BYTES = KIB,
    PIECE_BYTES = 128 * KIB, /* cleaned while it is still in the processor's cache */
    PIVOT_UNITS = 1024,
    ENCODING_NAME_SIZE = 64,
};

struct text_stream {
    input *source;
    char encoding[ENCODING_NAME_SIZE];
    buffer raw;  /* read, and not yet decoded */
    buffer held; /* decoded, and waiting for the rest of its character or line end */
    bool has_ended;
    cleaned_text (*clean)(char *bytes, size_t length);
    UConverter *from; /* NULL for UTF-8 */
    UConverter *to;
    UChar pivot[PIVOT_UNITS];
    UChar *pivot_read;
    UChar *pivot_written;
};

static status open_converter(UConverter **out, const char *encoding, error *err)
{
    UErrorCode outcome = U_ZERO_ERROR;

    /* ICU takes a name that it does not list as the path of a table. */
    *out = ucnv_countAliases(encoding, &outcome) > 0 ? ucnv_open(encoding, &outcome) : NULL;
    if (*out == NULL)
        return error_set(err, STATUS_INVALID,
                         "unknown encoding \"%.*s\"; --encoding takes a name such as utf-8, "
                         "windows-1252, utf-16le or gbk",
                         SLICE_ARGUMENTS(slice_excerpt(slice_of(encoding))));
    ucnv_setToUCallBack(*out, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &outcome);
    return STATUS_OK;
}

status text_stream_check_encoding(const char *encoding, error *err)
{
    UConverter *converter;
    status result = open_converter(&converter, encoding, err);

    ucnv_close(converter);
    return result;
}

static slice declared_encoding(slice head)
{
    head = slice_after(head, skip_spaces(head, 0));
    head = slice_first(head, find_byte(head, 0, '>'));

    size_t start = find_either(head, find_text(head, 0, SLICE("encoding")), '"', '\'') + 1;

    if (!slice_starts_with(head, SLICE("<?xml")) || start >= head.length)
        return (slice){0};

    slice name = slice_between(head, start, find_either(head, start, '"', '\''));

    /* A declaration that can be read as ASCII is wrong to say UTF-16. */
    return slice_is_ignoring_case(name, "utf-16") ? (slice){0} : name;
}

static status choose_encoding(text_stream *stream, const char *setting, error *err)
{
    slice head = buffer_slice(&stream->raw);
    UErrorCode outcome = U_ZERO_ERROR;
    const char *marked =
        ucnv_detectUnicodeSignature(head.data, (int32_t)head.length, NULL, &outcome);
    slice name = slice_of(marked != NULL && slice_is_ascii(slice_first(head, 2)) ? NULL : marked);

    if (name.length == 0)
        name = setting != NULL ? slice_of(setting) : declared_encoding(head);
    if (name.length == 0 && find_byte(slice_first(head, 2), 0, '\0') < MINIMUM(head.length, 2))
        return error_set(err, STATUS_INVALID,
                         "this is not UTF-8 text; name its encoding, as in --encoding utf-16le");
    name = name.length > 0 ? slice_first(name, ENCODING_NAME_SIZE - 1) : SLICE("UTF-8");
    memcpy(stream->encoding, name.data, name.length);
    if (ucnv_compareNames(stream->encoding, "UTF-8") == 0)
        return STATUS_OK;
    stream->pivot_read = stream->pivot;
    stream->pivot_written = stream->pivot;

    status result = open_converter(&stream->to, "UTF-8", err);

    return result == STATUS_OK ? open_converter(&stream->from, stream->encoding, err) : result;
}

static status read_into(buffer *target, text_stream *stream, size_t room, error *err)
{
    size_t length;
    status result = input_read(&length, stream->source, buffer_reserve(target, room), room, err);

    target->length += length;
    stream->has_ended = result == STATUS_OK && length == 0;
    return result;
}

status text_stream_open(text_stream **out, input *source, const char *encoding, error *err)
{
    text_stream *stream = NEW(text_stream);
    status result = STATUS_OK;

    stream->source = source;
    stream->clean = characters_clean;
    while (result == STATUS_OK && !stream->has_ended && stream->raw.length < HEAD_BYTES)
        result = read_into(&stream->raw, stream, HEAD_BYTES, err);
    if (result == STATUS_OK)
        result = choose_encoding(stream, encoding, err);
    *out = result == STATUS_OK ? stream : NULL;
    if (result != STATUS_OK)
        text_stream_close(stream);
    return result;
}

void text_stream_close(text_stream *stream)
{
    if (stream == NULL)
        return;
    ucnv_close(stream->from);
    ucnv_close(stream->to);
    buffer_free(&stream->raw);
    buffer_free(&stream->held);
    free(stream);
}

slice text_stream_head(const text_stream *stream)
{
    return buffer_slice(&stream->raw);
}

void text_stream_clean_with(text_stream *stream, cleaned_text (*clean)(char *bytes, size_t length))
{
    stream->clean = clean;
}

static status invalid_bytes(const text_stream *stream, error *err)
{
    return error_set(err, STATUS_INVALID,
                     "the text is not valid %s here; name its encoding, as in --encoding %s",
                     stream->encoding, stream->from == NULL ? "windows-1252" : "utf-8");
}

static status convert_raw(text_stream *stream, buffer *text, error *err)
{
    const char *next = stream->raw.data;
    UErrorCode outcome;

    do {
        char *written = buffer_reserve(text, PIECE_BYTES);

        outcome = U_ZERO_ERROR;
        ucnv_convertEx(stream->to, stream->from, &written, written + PIECE_BYTES, &next,
                       stream->raw.data + stream->raw.length, stream->pivot, &stream->pivot_read,
                       &stream->pivot_written, stream->pivot + PIVOT_UNITS, false,
                       (UBool)stream->has_ended, &outcome);
        text->length = (size_t)(written - text->data);
    } while (outcome == U_BUFFER_OVERFLOW_ERROR);
    return U_SUCCESS(outcome) ? STATUS_OK : invalid_bytes(stream, err);
}

/* Appends more of the member in UTF-8, not yet checked. */
static status decode_piece(text_stream *stream, buffer *text, error *err)
{
    status result = STATUS_OK;

    if (stream->from == NULL)
        buffer_append(text, buffer_slice(&stream->raw));
    if (!stream->has_ended)
        result = read_into(stream->from == NULL ? text : &stream->raw, stream, PIECE_BYTES, err);
    if (stream->from != NULL && result == STATUS_OK)
        result = convert_raw(stream, text, err);
    buffer_clear(&stream->raw);
    return result;
}

/* How many bytes at the end cannot be cleaned before the next ones are known. */
static size_t count_unfinished(slice piece)
{
    if (slice_ends_with(piece, SLICE("\r")))
        return 1;
    for (size_t count = 1; count <= piece.length && count < U8_MAX_LENGTH; count++) {
        if (!U8_IS_TRAIL(piece.data[piece.length - count]))
            return U8_IS_LEAD(piece.data[piece.length - count]) ? count : 0;
    }
    return 0;
}

status text_stream_fill(text_stream *stream, buffer *text, size_t wanted, error *err)
{
    status result;

    do {
        size_t start = text->length;

        buffer_reserve(text, 1);
        buffer_append(text, buffer_slice(&stream->held));
        buffer_clear(&stream->held);
        result = decode_piece(stream, text, err);

        slice piece = slice_between(buffer_slice(text), start, text->length);

        if (!stream->has_ended)
            buffer_append(&stream->held,
                          slice_after(piece, piece.length - count_unfinished(piece)));
        piece.length -= stream->held.length;

        cleaned_text done = stream->clean(text->data + start, piece.length);

        text->length = start + done.written;
        if (result == STATUS_OK && done.read < piece.length)
            result = invalid_bytes(stream, err);
    } while (result == STATUS_OK && !stream->has_ended && text->length < wanted);
    return result;
}

bool text_stream_has_ended(const text_stream *stream)
{
    return stream->has_ended;
}
