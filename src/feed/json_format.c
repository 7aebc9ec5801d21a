/* JSON, with its records in an array at any depth, and JSON Lines. */
#include "feed/byte_scan.h"
#include "feed/json_record.h"
#include "feed/json_records.h"
#include "feed/json_scan.h"

typedef struct document_layout {
    size_t depth; /* of the brackets that are open */
    bool is_past_records;
} document_layout;

static status cut_off(const chunk *piece, size_t offset, const char *what, error *err)
{
    error_write(err, "%s, so the file looks cut off; fetch or export it again", what);
    return chunk_blame(STATUS_TRUNCATED, piece, offset, err);
}

/* Two lines that start an object, of which the first is not the start of a longer one. */
static bool has_object_lines(slice head)
{
    size_t start = skip_spaces(head, 0);
    size_t end = find_byte(head, start, '\n');
    slice line = slice_trim(slice_between(head, start, end));

    return byte_at(head, start) == '{' && byte_at(head, skip_spaces(head, end)) == '{' &&
           !slice_ends_with(line, SLICE("[")) && !slice_ends_with(line, SLICE(",")) &&
           !slice_ends_with(line, SLICE(":"));
}

static status open_document(feed_part *part, chunk *first, const format_guide *guide, error *err)
{
    json_records found;

    chunk_skip(first, format_skip_preamble(first->text));
    if (has_object_lines(first->text)) {
        part->format = &json_lines_format;
        return STATUS_OK;
    }

    status result = json_records_find(&found, first->text, guide, err);

    if (result != STATUS_OK)
        return chunk_blame(result, first, 0, err);

    document_layout *layout = NEW(document_layout);

    layout->depth = found.depth;
    part->layout = layout;
    chunk_skip(first, found.offset);
    return STATUS_OK;
}

/* Moves *at past the whole records, and past the end of their array if it comes. */
static status cut_records(size_t *at, document_layout *layout, chunk *piece, error *err)
{
    slice text = piece->text;

    while ((*at = skip_spaces(text, *at)) < text.length) {
        char byte = text.data[*at];

        if (byte == ',') {
            (*at)++;
            continue;
        }
        if (byte == ']' && layout->depth > 0) {
            layout->is_past_records = true;
            break;
        }
        if (!piece->is_last && slice_starts_with(SLICE("null"), slice_after(text, *at)))
            break; /* the next chunk has the rest of it */
        /* Going on would take the pieces of a broken record for records. */
        if (byte != '{' && !slice_starts_with(slice_after(text, *at), SLICE("null"))) {
            error_write(err, "found \"%.*s\" where a record should start with {; correct the JSON",
                        SLICE_ARGUMENTS(
                            slice_excerpt(slice_between(text, *at, find_byte(text, *at, '\n')))));
            return chunk_blame(STATUS_INVALID, piece, *at, err);
        }

        size_t end = json_skip_value(text, *at);

        if (end == 0)
            break;
        if (byte == '{')
            VECTOR_PUSH(&piece->spans, slice_between(text, *at, end));
        *at = end;
    }
    return STATUS_OK;
}

/* What follows the records is only read to see that the document ends, and ends once. */
static status cut_ending(size_t *at, document_layout *layout, const chunk *piece, error *err)
{
    slice text = piece->text;

    while ((*at = skip_spaces(text, *at)) < text.length) {
        char byte = text.data[*at];
        size_t end = byte == '"' ? json_skip_value(text, *at) : *at + 1;

        if (layout->depth == 0) {
            error_write(err, "more follows the end of the JSON; remove it, or put each document in "
                             "a file of its "
                             "own, and import them as parts of one --source");
            return chunk_blame(STATUS_INVALID, piece, *at, err);
        }
        if (end == 0)
            break;
        layout->depth += byte == '{' || byte == '[';
        layout->depth -= byte == '}' || byte == ']';
        *at = end;
    }
    return STATUS_OK;
}

static status cut_document(size_t *used, void *state, chunk *piece, error *err)
{
    document_layout *layout = state;
    status result = layout->is_past_records ? STATUS_OK : cut_records(used, layout, piece, err);

    if (result == STATUS_OK && layout->is_past_records)
        result = cut_ending(used, layout, piece, err);
    if (result != STATUS_OK || !piece->is_last)
        return result;
    if (*used < piece->text.length && !layout->is_past_records)
        return cut_off(piece, *used, "the record that starts here is never closed", err);
    if (layout->depth > 0)
        return cut_off(piece, *used - (*used > 0), "the JSON stops before its last bracket", err);
    return STATUS_OK;
}

static status open_lines(feed_part *part, chunk *first, const format_guide *guide, error *err)
{
    (void)part;
    (void)guide;
    (void)err;
    chunk_skip(first, format_skip_preamble(first->text));
    return STATUS_OK;
}

static status cut_lines(size_t *used, void *state, chunk *piece, error *err)
{
    slice text = piece->text;

    (void)state;
    while (*used < text.length) {
        size_t end = find_byte(text, *used, '\n');
        slice line = slice_trim(slice_between(text, *used, end));

        if (end == text.length && !piece->is_last)
            break;
        if (end == text.length && line.length > 0 && json_skip_value(line, 0) == 0)
            return cut_off(piece, *used, "the record on the last line is never closed", err);
        if (line.length > 0)
            VECTOR_PUSH(&piece->spans, line);
        *used = MINIMUM(end + 1, text.length);
    }
    return STATUS_OK;
}

const feed_format json_format = {"json", open_document, cut_document, json_parse_spans, free};
const feed_format json_lines_format = {"jsonl", open_lines, cut_lines, json_parse_spans, free};
