#include "feed/splitter.h"

#include "feed/byte_scan.h"
#include "feed/hive_text.h"
#include "feed/text_stream.h"

#include <sys/stat.h>

/* Over the largest record, so that every chunk but a part's last holds at least one. */
enum { CHUNK_BYTES = 2 * RECORD_MAX_BYTES };

/* Chunks point to their part, so parts never move. */
typedef struct part_holder {
    feed_part *part;
} part_holder;

struct splitter {
    splitter_options options;
    size_t next_path;
    input *source;
    text_stream *stream; /* NULL between parts */
    VECTOR(part_holder) parts;
    buffer carried; /* the start of the next chunk */
    bool has_text;  /* some part was not empty */
    uint64_t line;
    uint64_t sequence;
    uint64_t finished_bytes;
    uint64_t total_bytes; /* zero if unknown */
};

static uint64_t measure_files(const splitter_options *options)
{
    uint64_t total = 0;
    struct stat found;

    for (size_t i = 0; i < options->file_count; i++) {
        if (stat(options->files[i].path, &found) != 0 || !S_ISREG(found.st_mode))
            return 0;
        total += (uint64_t)found.st_size;
    }
    return total;
}

splitter *splitter_new(const splitter_options *options)
{
    splitter *feed = NEW(splitter);

    feed->options = *options;
    feed->total_bytes = options->progress != NULL ? measure_files(options) : 0;
    return feed;
}

void splitter_free(splitter *feed)
{
    if (feed == NULL)
        return;
    for (size_t i = 0; i < feed->parts.count; i++) {
        feed_part *part = feed->parts.items[i].part;

        if (part->layout != NULL)
            part->format->close(part->layout);
        free(part->name);
        free(part);
    }
    free(feed->parts.items);
    text_stream_close(feed->stream);
    input_close(feed->source);
    buffer_free(&feed->carried);
    free(feed);
}

size_t splitter_part_count(const splitter *feed)
{
    return feed->parts.count;
}

const feed_part *splitter_part(const splitter *feed, size_t number)
{
    ASSERT(number < feed->parts.count);
    return feed->parts.items[number].part;
}

static const feed_file *current_file(const splitter *feed)
{
    return &feed->options.files[feed->next_path - 1];
}

static const char *current_path(const splitter *feed)
{
    const char *path = current_file(feed)->name;

    return strcmp(path, "-") == 0 ? "stdin" : path;
}

/* *member stays NULL after the last file. */
static status find_member(const char **member, splitter *feed, error *err)
{
    status result = STATUS_OK;

    *member = NULL;
    while (result == STATUS_OK && *member == NULL) {
        if (feed->source == NULL && feed->next_path == feed->options.file_count)
            break;
        if (feed->source == NULL) {
            result = input_open(&feed->source, feed->options.files[feed->next_path++].path, err);
        } else if ((result = input_next_member(member, feed->source, err)) == STATUS_OK &&
                   *member == NULL) {
            feed->finished_bytes += input_consumed(feed->source);
            input_close(feed->source);
            feed->source = NULL;
        }
    }
    return result;
}

static status start_part(splitter *feed, error *err)
{
    const char *member;
    status result = find_member(&member, feed, err);

    if (result == STATUS_OK && member != NULL && feed->parts.count == FEED_MAX_PARTS)
        result = error_set(err, STATUS_TOO_LARGE, "a feed has at most %d parts", FEED_MAX_PARTS);
    if (result == STATUS_OK && member != NULL)
        result = text_stream_open(&feed->stream, feed->source, feed->options.encoding, err);
    if (result != STATUS_OK)
        error_prefix(err, "%s: ", current_path(feed));
    if (result != STATUS_OK || member == NULL)
        return result;

    feed_part *part = NEW(feed_part);
    const char *slash = strrchr(current_path(feed), '/');

    part->partition = current_file(feed)->partition;
    part->name =
        string_format("%s%s%s%s", part->partition, slash != NULL ? slash + 1 : current_path(feed),
                      member[0] != '\0' ? "/" : "", member);
    part->name[characters_clean(part->name, strlen(part->name)).written] = '\0';
    part->number = feed->parts.count;
    VECTOR_PUSH(&feed->parts, (part_holder){part});
    feed->line = 1;
    return STATUS_OK;
}

/* Hive's text has to be known before it is cleaned, since its marks are control characters. */
static bool is_hive_text(const splitter *feed, const feed_part *part)
{
    const feed_format *named = feed->options.format;

    return named != NULL ? named == &hive_format
                         : hive_text_recognise(part->name, text_stream_head(feed->stream),
                                               feed->options.table->columns.count > 0);
}

static status fill_chunk(chunk *out, splitter *feed, error *err)
{
    out->spans.count = 0;
    buffer_clear(&out->storage);
    buffer_append(&out->storage, buffer_slice(&feed->carried));

    status result = text_stream_fill(feed->stream, &out->storage, CHUNK_BYTES, err);

    out->sequence = feed->sequence++;
    out->line = feed->line;
    out->text = buffer_slice(&out->storage);
    out->is_last = text_stream_has_ended(feed->stream);
    return chunk_blame(result, out, out->text.length, err);
}

static status check_empty_part(const splitter *feed, const feed_part *part, error *err)
{
    bool is_last = feed->next_path == feed->options.file_count;

    if (!current_file(feed)->is_from_job &&
        !(feed->options.may_be_empty && feed->options.file_count == 1))
        return error_set(err, STATUS_INVALID, "%s: the file is empty; fetch or export it again",
                         part->name);
    if (is_last && !feed->has_text && !feed->options.may_be_empty)
        return error_set(err, STATUS_INVALID,
                         "%s: every part is empty, so the job wrote no rows; check its input",
                         part->name);
    return STATUS_OK;
}

static status open_part(feed_part *part, chunk *first, splitter *feed, row_list *rows, error *err)
{
    const splitter_options *options = &feed->options;
    format_guide guide = {options->rules, slice_of(options->record_path), rows, options->table};
    const feed_format *known = is_hive_text(feed, part) ? &hive_format : options->format;

    if (known == &hive_format)
        text_stream_clean_with(feed->stream, hive_text_clean);

    status result = fill_chunk(first, feed, err);
    bool is_empty = first->is_last && skip_spaces(first->text, 0) == first->text.length;

    if (result != STATUS_OK ||
        (is_empty && (result = check_empty_part(feed, part, err)) != STATUS_OK))
        return result;
    feed->has_text |= !is_empty;
    /* JSON Lines is the one format in which nothing is a whole file. */
    part->format = is_empty ? &json_lines_format : known;
    if (part->format == NULL)
        part->format = format_recognise(first->text);
    return part->format->open(part, first, &guide, err);
}

static status cut_chunk(chunk *out, splitter *feed, error *err)
{
    chunk rest = *out;
    size_t used = 0;
    status result = out->part->format->cut(&used, out->part->layout, out, err);

    if (result != STATUS_OK)
        return result;
    chunk_skip(&rest, used);
    if (rest.text.length > RECORD_MAX_BYTES)
        return chunk_blame(record_too_large(err), &rest, 0, err);
    feed->line = rest.line;
    buffer_clear(&feed->carried);
    if (!out->is_last)
        buffer_append(&feed->carried, rest.text);
    return STATUS_OK;
}

status splitter_next(chunk *out, splitter *feed, row_list *rows, error *err)
{
    status result = feed->stream == NULL ? start_part(feed, err) : STATUS_OK;

    out->part = NULL;
    out->sequence = feed->sequence;
    if (result != STATUS_OK || feed->stream == NULL)
        return result;

    feed_part *part = feed->parts.items[feed->parts.count - 1].part;

    out->part = part;
    result =
        part->format == NULL ? open_part(part, out, feed, rows, err) : fill_chunk(out, feed, err);
    if (result != STATUS_OK || (result = cut_chunk(out, feed, err)) != STATUS_OK)
        return result;
    progress_report(feed->options.progress, "Reading",
                    feed->finished_bytes + input_consumed(feed->source), feed->total_bytes);
    if (out->is_last) {
        text_stream_close(feed->stream);
        feed->stream = NULL;
    }
    return STATUS_OK;
}
