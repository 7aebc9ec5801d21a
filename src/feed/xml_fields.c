#include "feed/xml_fields.h"

#include "feed/byte_scan.h"
#include "feed/html.h"

/* Its name, prefix, namespace, the value's start and its end. */
enum { PARTS_OF_ATTRIBUTE = 5 };

static void add_field(xml_reader *reader, slice value)
{
    slice name = buffer_slice(&reader->name);
    uint32_t number;

    if ((value = characters_trim(value)).length == 0 || reader->result != STATUS_OK)
        return;
    if (reader->is_in_variation && name.length > strlen(VARIATION_PATH)) {
        name = slice_after(name, strlen(VARIATION_PATH "."));
        name = slice_is_ignoring_case(name, VARIATION_ID) ? SLICE("id") : name;
    }
    reader->result = rows_number_name(&number, reader->rows, name, reader->err);
    if (reader->result == STATUS_OK)
        rows_add_field(reader->rows, number, arena_copy(&reader->rows->text, value));
}

/* Of prefixes only Google's matters: <g:title> is preferred to <title>. */
static void extend_name(xml_reader *reader, const xmlChar *prefix, const xmlChar *name)
{
    if (reader->name.length > 0)
        buffer_append_byte(&reader->name, '.');
    else if (prefix != NULL && strcmp((const char *)prefix, "g") == 0)
        buffer_append(&reader->name, SLICE("g:"));
    buffer_append_string(&reader->name, (const char *)name);
}

static void add_attributes(xml_reader *reader, int count, const xmlChar **parts)
{
    size_t length = reader->name.length;

    for (; count > 0; count--, parts += PARTS_OF_ATTRIBUTE) {
        if (parts[1] != NULL && parts[1][0] == 'x')
            continue; /* such as xml:lang and xsi:nil */
        extend_name(reader, NULL, parts[0]);
        add_field(reader, (slice){(const char *)parts[3], (size_t)(parts[4] - parts[3])});
        reader->name.length = length;
    }
}

/* An Atom link is the entry's own page only if its `rel` is absent or `alternate`. Others are
 * named after it, as in `link_enclosure`. */
static void name_by_relation(xml_reader *reader, int count, const xmlChar **parts)
{
    for (; count > 0; count--, parts += PARTS_OF_ATTRIBUTE) {
        slice value = slice_trim((slice){(const char *)parts[3], (size_t)(parts[4] - parts[3])});

        if (strcmp((const char *)parts[0], "rel") == 0 && value.length > 0 &&
            !slice_is_ignoring_case(value, "alternate") &&
            !slice_ends_with(value, SLICE("/relation/alternate")))
            buffer_printf(&reader->name, "_%.*s", SLICE_ARGUMENTS(slice_excerpt(value)));
    }
}

static slice own_text(const xml_reader *reader)
{
    return slice_after(buffer_slice(&reader->text), reader->open[reader->depth - 1].text_length);
}

/* HTML that was put in a field without being escaped. `<i url="...">` is a field all the same. */
static bool is_markup(const xml_reader *reader, slice name, int attribute_count)
{
    return reader->depth > 1 &&
           (reader->markup_depth > 0 || own_text(reader).length > 0 ||
            ((attribute_count == 0 || html_is_block(name)) && html_is_formatting(name)));
}

static void break_line(xml_reader *reader, const xmlChar *markup)
{
    slice text = own_text(reader);

    if (text.length > 0 && !slice_ends_with(text, SLICE("\n")) &&
        html_is_block(slice_of((const char *)markup)))
        buffer_append_byte(&reader->text, '\n');
}

static bool is_at_variation(xml_reader *reader)
{
    if (reader->name.length != strlen(VARIATION_PATH) ||
        !slice_is_ignoring_case(buffer_slice(&reader->name), VARIATION_PATH))
        return false;
    reader->has_variation_ids |= xml_variations_are_offers(reader->unsearched);
    reader->unsearched.length = 0;
    return reader->has_variation_ids;
}

static void end_field(xml_reader *reader, size_t first)
{
    row_list *rows = reader->rows;

    if (reader->is_in_variation && is_at_variation(reader)) {
        reader->is_in_variation = false;
        if (rows->fields.count > first)
            VECTOR_PUSH(
                &reader->variations.ranges,
                (field_range){first - rows->row_start, rows->fields.count - rows->row_start});
    } else if (rows->fields.count > first + 1 &&
               (reader->variations.ranges.count == 0 ||
                reader->variations.ranges.items[reader->variations.ranges.count - 1].end <=
                    first - rows->row_start)) {
        rows_put_name_first(rows, first);
    }
}

static void start_element(void *context, const xmlChar *name, const xmlChar *prefix,
                          const xmlChar *address, int namespace_count, const xmlChar **namespaces,
                          int attribute_count, int default_count, const xmlChar **attributes)
{
    xml_reader *reader = context;

    (void)address;
    (void)namespace_count;
    (void)namespaces;
    (void)default_count;
    if (!reader->is_inside_wrapper) {
        reader->is_inside_wrapper = true;
    } else if (reader->depth + reader->markup_depth == RECORD_MAX_DEPTH) {
        reader->result = record_too_deep(reader->err);
        xmlStopParser(reader->parser);
    } else if (is_markup(reader, slice_of((const char *)name), attribute_count)) {
        reader->markup_depth++;
        break_line(reader, name);
    } else {
        reader->open[reader->depth].name_length = reader->name.length;
        reader->open[reader->depth].text_length = reader->text.length;
        reader->open[reader->depth].first_field = reader->rows->fields.count;
        if (reader->depth++ > 0)
            extend_name(reader, prefix, name);
        if (slice_is(buffer_slice(&reader->name), "link"))
            name_by_relation(reader, attribute_count, attributes);
        reader->is_in_variation |= is_at_variation(reader);
        add_attributes(reader, attribute_count, attributes);
    }
}

static void end_element(void *context, const xmlChar *name, const xmlChar *prefix,
                        const xmlChar *address)
{
    xml_reader *reader = context;

    (void)address;
    if (reader->markup_depth > 0) {
        reader->markup_depth--;
        break_line(reader, name);
    } else if (reader->depth > 0) {
        if (reader->depth == 1)
            extend_name(reader, prefix, name);
        add_field(reader, own_text(reader));
        reader->depth--;
        if (reader->depth > 0)
            end_field(reader, reader->open[reader->depth].first_field);
        reader->name.length = reader->open[reader->depth].name_length;
        reader->text.length = reader->open[reader->depth].text_length;
    }
}

static void add_text(void *context, const xmlChar *text, int length)
{
    xml_reader *reader = context;
    slice added = {(const char *)text, (size_t)length};

    /* Space between a field's children is not text of its own. */
    if (reader->depth > 0 && own_text(reader).length == 0)
        added = slice_after(added, skip_spaces(added, 0));
    buffer_append(&reader->text, added);
}

xmlSAXHandler xml_fields_handler(void)
{
    return (xmlSAXHandler){
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = start_element,
        .endElementNs = end_element,
        .characters = add_text,
        .ignorableWhitespace = add_text,
        .cdataBlock = add_text,
    };
}
