#include "feed/xml_record.h"

#include "feed/byte_scan.h"
#include "feed/xml_fields.h"
#include "feed/xml_repair.h"
#include "feed/xml_scan.h"

enum {
    /* libxml2 takes quadratic time over attributes, so those of a large record are counted first.
     */
    LARGE_RECORD_BYTES = 16 * KIB,
    MOST_ATTRIBUTES = 4 * RECORD_MAX_FIELDS,
};

static void note_complaint(void *context, xmlError *found)
{
    xml_reader *reader = context;

    if (found->level != XML_ERR_FATAL || reader->complaint.length > 0)
        return;

    /* The rest has line numbers that are not the file's. */
    slice message = slice_of(found->message);

    message.length =
        MINIMUM(find_either(message, 0, ':', '\n'), find_text(message, 0, SLICE(" line ")));
    reader->complaint = arena_copy(&reader->rows->text, slice_trim(message));
}

static void start_parser(xml_reader *reader)
{
    static pthread_once_t initialised = PTHREAD_ONCE_INIT;
    const string_table *prefixes = &reader->layout->prefixes;
    xmlSAXHandler handler = xml_fields_handler();
    buffer wrapper = {0};

    handler.serror = (xmlStructuredErrorFunc)note_complaint;
    pthread_once(&initialised, xmlInitParser);
    reader->parser = xmlCreatePushParserCtxt(&handler, reader, NULL, 0, NULL);
    ASSERT(reader->parser != NULL);
    xmlCtxtUseOptions(reader->parser, XML_PARSE_NONET | XML_PARSE_NOENT);
    reader->is_inside_wrapper = false;
    reader->depth = 0;
    reader->markup_depth = 0;
    buffer_clear(&reader->name);
    buffer_clear(&reader->text);
    buffer_append_string(&wrapper, "<records");
    for (size_t i = 0; i < string_table_count(prefixes); i++)
        buffer_printf(&wrapper, " xmlns:%.*s='urn:%zu'",
                      SLICE_ARGUMENTS(string_table_get(prefixes, i)), i);
    buffer_append_string(&wrapper, ">");
    xmlParseChunk(reader->parser, wrapper.data, (int)wrapper.length, false);
    buffer_free(&wrapper);
}

static status check_size(slice text, error *err)
{
    size_t count = 0;
    xml_tag tag;

    if (text.length > RECORD_MAX_BYTES)
        return record_too_large(err);
    for (size_t at = 0; text.length > LARGE_RECORD_BYTES && xml_next_tag(&tag, text, at);
         at = tag.end) {
        for (slice name; xml_next_attribute(&name, &tag.attributes);)
            count++;
    }
    return count > MOST_ATTRIBUTES ? record_too_wide(count, err) : STATUS_OK;
}

static status add_record(void *context, feed_row added, error *err)
{
    xml_reader *reader = context;
    slice text = xml_repair(&reader->repaired, added.text, reader->layout);

    if ((reader->result = check_size(text, err)) != STATUS_OK)
        return reader->result;
    if (reader->parser == NULL)
        start_parser(reader);
    reader->complaint = (slice){0};
    reader->unsearched = text;
    reader->has_variation_ids = false;
    reader->is_in_variation = false;
    reader->variations.ranges.count = 0;

    size_t fields_before = reader->rows->fields.count;

    xmlParseChunk(reader->parser, text.data, (int)text.length, false);
    if (reader->result != STATUS_OK)
        return reader->result;
    if (!reader->parser->wellFormed || reader->depth > 0 || reader->parser->input->cur[0] != '\0') {
        added.kind = FAULT_BAD_XML;
        added.detail = reader->complaint;
        xmlFreeParserCtxt(reader->parser);
        reader->parser = NULL;
    } else if (reader->rows->fields.count == fields_before) {
        return STATUS_OK; /* as a blank row */
    } else if (reader->variations.ranges.count > 0) {
        return xml_variations_end_rows(&reader->variations, reader->rows, added, err);
    }
    return rows_end_row(reader->rows, added, err);
}

status xml_parse_spans(row_list *out, const chunk *piece, error *err)
{
    xml_reader reader = {.rows = out, .layout = piece->part->layout, .err = err};
    status result = chunk_visit_spans(piece, add_record, &reader, err);

    xmlFreeParserCtxt(reader.parser);
    buffer_free(&reader.repaired);
    buffer_free(&reader.name);
    buffer_free(&reader.text);
    xml_variations_free(&reader.variations);
    return result;
}
