#include "feed/format.h"

#include "feed/byte_scan.h"

#include <inttypes.h>

const feed_format *format_named(slice name)
{
    static const struct {
        const char *name;
        const feed_format *format;
    } known[] = {
        {"csv", &csv_format},          {"tsv", &tsv_format},           {"json", &json_format},
        {"jsonl", &json_lines_format}, {"ndjson", &json_lines_format}, {"xml", &xml_format},
        {"google-xml", &xml_format},   {"hive", &hive_format},
    };

    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (slice_is_ignoring_case(name, known[i].name))
            return known[i].format;
    }
    return NULL;
}

size_t format_skip_preamble(slice head)
{
    size_t at = skip_spaces(head, 0);

    while (patterns_match(NULL, NAMES("//*", "```*"), slice_after(head, at)) ||
           (byte_at(head, at) == '#' && ascii_is_space(byte_at(head, at + 1))))
        at = skip_spaces(head, find_byte(head, at, '\n'));
    return at;
}

const feed_format *format_recognise(slice head)
{
    size_t start = format_skip_preamble(head);
    char first = byte_at(head, start);
    char second = byte_at(head, skip_spaces(head, start + 1));

    if (first == '<' && start == skip_spaces(head, 0))
        return &xml_format;
    /* A table's title or header may start with a bracket too. */
    if ((first == '{' && strchr("\"}", second) != NULL) ||
        (first == '[' && strchr("{[]", second) != NULL))
        return &json_format;
    return &csv_format;
}

bool record_path_next(slice *step, slice *path)
{
    while (path->length > 0) {
        *step = slice_first(*path, find_any_of_three(*path, 0, '/', '.', '['));
        *path = slice_after(*path, step->length + 1);
        /* JSONPath's `$` and `[*]` add nothing. */
        if (step->length > 0 && !slice_is(*step, "$") && !slice_ends_with(*step, SLICE("]")))
            return true;
    }
    return false;
}

status chunk_visit_spans(const chunk *piece, span_visitor visit, void *context, error *err)
{
    const char *counted = piece->text.data;
    uint64_t line = piece->line;

    for (size_t i = 0; i < piece->spans.count; i++) {
        slice text = piece->spans.items[i];

        line += count_line_ends((slice){counted, (size_t)(text.data - counted)});
        counted = text.data;

        status result = text.length > RECORD_MAX_BYTES
                            ? record_too_large(err)
                            : visit(context, (feed_row){.line = line, .text = text}, err);

        if (result != STATUS_OK)
            return chunk_blame_line(result, piece, line, err);
    }
    return STATUS_OK;
}

void chunk_skip(chunk *piece, size_t length)
{
    piece->line += count_line_ends(slice_first(piece->text, length));
    piece->text =
        slice_between(piece->text, MINIMUM(length, piece->text.length), piece->text.length);
}

void chunk_free(chunk *piece)
{
    buffer_free(&piece->storage);
    free(piece->spans.items);
}

status chunk_blame_line(status result, const chunk *piece, uint64_t line, error *err)
{
    if (result != STATUS_OK)
        error_prefix(err, "%s:%" PRIu64 ": ", piece->part->name, line);
    return result;
}

status chunk_blame(status result, const chunk *piece, size_t offset, error *err)
{
    if (result == STATUS_OK)
        return result;
    return chunk_blame_line(result, piece,
                            piece->line + count_line_ends(slice_first(piece->text, offset)), err);
}
