/* One member of an input as valid UTF-8, cleaned as characters_clean does it. */
#ifndef AISLE_FEED_TEXT_STREAM_H
#define AISLE_FEED_TEXT_STREAM_H

#include "base/buffer.h"
#include "feed/characters.h"
#include "feed/input.h"

typedef struct text_stream text_stream;

status text_stream_check_encoding(const char *encoding, error *err);

/* The encoding is that of a byte-order mark, else `encoding` unless NULL, else that of an XML
 * declaration, else UTF-8. The caller closes *out, which is NULL after a failure. */
status text_stream_open(text_stream **out, input *source, const char *encoding, error *err);
void text_stream_close(text_stream *stream);

/* Before the first fill: the first bytes as they are, and another cleaner than characters_clean. */
slice text_stream_head(const text_stream *stream);
void text_stream_clean_with(text_stream *stream, cleaned_text (*clean)(char *bytes, size_t length));

/* Appends until `text` has `wanted` bytes or the member has ended. After a failure, `text` ends
 * where the fault is. */
status text_stream_fill(text_stream *stream, buffer *text, size_t wanted, error *err);

bool text_stream_has_ended(const text_stream *stream);

#endif
