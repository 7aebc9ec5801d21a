#include "search/export.h"

#include "base/arena.h"
#include "search/export_format.h"

enum { PIECE_SIZE = 128 * KIB };

typedef struct export_job {
    const export_format *format;
    const export_options *options;
    export_document document;
    arena names;
    bool has_begun;
} export_job;

static void write_json_line(export_document *document, const shown_offer *shown)
{
    shown_offer_write_json(&document->out, shown);
    buffer_append_byte(&document->out, '\n');
}

static const export_format export_json_lines = {"jsonl", NULL, write_json_line, ""};
static const export_format *const formats[] = {&export_json_lines, &export_csv, &export_google_xml};

static const export_format *find_format(const char *name)
{
    if (name == NULL)
        return formats[0];
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (slice_is_ignoring_case(slice_of(name), formats[i]->name))
            return formats[i];
    }
    return NULL;
}

static status keep_names(void *context, slice_list names, bool are_records, error *err)
{
    export_job *job = context;
    slice *copies = ARENA_ARRAY(&job->names, slice, names.count);

    if (are_records && job->format == &export_google_xml)
        return error_set(
            err, STATUS_INVALID,
            "google-xml is for offers, and this catalog holds records; use jsonl or csv");
    job->document.of_records = are_records;
    for (size_t i = 0; i < names.count; i++)
        copies[i] = arena_copy(&job->names, names.items[i]);
    job->document.attribute_names = (slice_list){copies, names.count};
    return STATUS_OK;
}

static void begin_once(export_job *job, const offer *first)
{
    if (!job->has_begun && job->format->begin != NULL)
        job->format->begin(&job->document, first);
    job->has_begun = true;
}

static status flush(export_job *job, error *err)
{
    slice piece = buffer_slice(&job->document.out);

    buffer_clear(&job->document.out);
    return job->options->write(job->options->destination, piece, err);
}

static status write_offer(void *context, const shown_offer *shown, error *err)
{
    export_job *job = context;

    begin_once(job, &shown->item);
    job->format->write_offer(&job->document, shown);
    return job->document.out.length >= PIECE_SIZE ? flush(job, err) : STATUS_OK;
}

status export_run(search_service *service, const read_request *request,
                  const export_options *options, error *err)
{
    export_job job = {
        .format = find_format(options->format),
        .options = options,
        .document.catalog = request->catalog,
        .document.on_channel = json_member(request->parameters, "channel") != NULL,
    };
    const offer_walk walk = {keep_names, write_offer, &job};

    if (job.format == NULL)
        return error_set(err, STATUS_INVALID,
                         "there is no export format \"%.*s\"; use jsonl, csv or google-xml",
                         SLICE_ARGUMENTS(slice_excerpt(slice_of(options->format))));

    status result = search_walk_offers(service, request, &walk, err);

    if (result == STATUS_OK) {
        begin_once(&job, NULL);
        buffer_append_string(&job.document.out, job.format->ending);
        result = flush(&job, err);
    }
    buffer_free(&job.document.out);
    buffer_free(&job.document.scratch);
    arena_free(&job.names);
    return result;
}
