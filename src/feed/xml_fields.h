/* Turns the elements that a parser reports into the fields of a row. For xml_record.c alone. */
#ifndef AISLE_FEED_XML_FIELDS_H
#define AISLE_FEED_XML_FIELDS_H

#include "feed/format.h"
#include "feed/xml_layout.h"
#include "feed/xml_variations.h"

#include <libxml/parser.h>

typedef struct xml_reader {
    row_list *rows;
    const xml_layout *layout;
    xmlParserCtxt *parser; /* NULL after a fault */
    buffer repaired;
    buffer name;
    buffer text;
    bool is_inside_wrapper;
    size_t depth;
    size_t markup_depth; /* of HTML inside a field */
    struct {
        size_t name_length;
        size_t text_length;
        size_t first_field;
    } open[RECORD_MAX_DEPTH];
    slice unsearched; /* the record, until a variation makes it worth a look */
    bool has_variation_ids;
    bool is_in_variation;
    xml_variations variations;
    slice complaint;
    status result;
    error *err;
} xml_reader;

/* Its context is an xml_reader. The outermost element is a wrapper, and gives no field. */
xmlSAXHandler xml_fields_handler(void);

#endif
