#include "corpus.h"

#include "base/utf8_text.h"

#include <ctype.h>

#define HEADING SLICE("=== ")

static void unescape(buffer *out, slice line)
{
    for (size_t at = 0; at < line.length; at++) {
        slice rest = slice_after(line, at);

        if (rest.length >= 4 && slice_starts_with(rest, SLICE("\\x")) && isxdigit(rest.data[2]) &&
            isxdigit(rest.data[3])) {
            buffer_append_byte(out,
                               (char)strtol((char[]){rest.data[2], rest.data[3], 0}, NULL, 16));
            at += 3;
        } else {
            buffer_append_byte(out, rest.data[0]);
        }
    }
}

void corpus_visit(const fuzz_target *target, seed_visitor visit, void *context)
{
    char *path = string_format("%s/fuzz/corpus/%s.txt", TESTS_FOLDER, target->name);
    buffer text = {0};
    buffer input = {0};

    fuzz_read_file(&text, path);
    for (slice line, rest = buffer_slice(&text); slice_split(&line, &rest, '\n');) {
        if (slice_starts_with(line, HEADING))
            continue;
        unescape(&input, line);
        if (rest.length > 0 && !slice_starts_with(rest, HEADING)) {
            buffer_append_byte(&input, '\n');
        } else {
            visit(context, buffer_slice(&input));
            buffer_clear(&input);
        }
    }
    if (target->make_seeds != NULL)
        target->make_seeds(visit, context);
    buffer_free(&input);
    buffer_free(&text);
    free(path);
}

void corpus_write_entry(buffer *out, slice input)
{
    bool is_text = utf8_is_text(input);

    for (size_t at = 0; at < input.length; at++) {
        slice rest = slice_after(input, at);
        unsigned char byte = (unsigned char)rest.data[0];
        bool is_plain = byte == '\n' || (byte >= ' ' && byte <= '~') || (byte > 0x7f && is_text);

        if (is_plain && !slice_starts_with(rest, HEADING) && !slice_starts_with(rest, SLICE("\\x")))
            buffer_append_byte(out, (char)byte);
        else
            buffer_printf(out, "\\x%02x", byte);
    }
    buffer_append_byte(out, '\n');
}
