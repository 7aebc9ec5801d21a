/* RFC 4180, with a column for each built-in field and each attribute. */
#include "base/spreadsheet.h"
#include "search/export_format.h"
#include "search/offer_json.h"

#define VALUE_SEPARATOR "|"

static bool has_column(const export_document *document, field_id id)
{
    if (document->of_records)
        return id == FIELD_SOURCE || id == FIELD_ID;
    switch (id) {
    case FIELD_DISCOUNT_PERCENT:
        return false;
    case FIELD_REGULAR_PRICE:
        return document->on_channel;
    case FIELD_SALE_PRICE:
    case FIELD_SALE_STARTS:
    case FIELD_SALE_ENDS:
        return !document->on_channel;
    default:
        return true;
    }
}

/* Writes `scratch` as a cell with a comma after it, and empties it. */
static void finish_cell(export_document *document)
{
    spreadsheet_write_cell(&document->out, buffer_slice(&document->scratch));
    buffer_append_byte(&document->out, ',');
    buffer_clear(&document->scratch);
}

static void finish_row(export_document *document)
{
    document->out.length--; /* the last cell's comma */
    buffer_append(&document->out, SLICE("\r\n"));
}

static void write_header(export_document *document, const offer *first)
{
    (void)first;
    for (field_id id = 0; id < FIELD_ATTRIBUTE; id++) {
        if (!has_column(document, id))
            continue;
        buffer_append(&document->scratch, field_builtin(id).name);
        finish_cell(document);
    }
    for (size_t i = 0; i < document->attribute_names.count; i++) {
        slice name = document->attribute_names.items[i];

        if (document->of_records
                ? record_name_is_taken(name)
                : !field_equals(field_resolve(name), (field){FIELD_ATTRIBUTE, name}))
            buffer_append(&document->scratch, SLICE("attributes."));
        buffer_append(&document->scratch, name);
        finish_cell(document);
    }
    finish_row(document);
}

static void write_builtin(buffer *cell, const shown_offer *shown, field_id id)
{
    amount price = id == FIELD_PRICE ? shown->item.price : shown->regular_price;

    if (id != FIELD_PRICE && id != FIELD_REGULAR_PRICE)
        offer_write_values(cell, &shown->item, field_builtin(id), SLICE(VALUE_SEPARATOR));
    else if (price != AMOUNT_NONE)
        amount_write(cell, price, shown->decimals);
}

/* Columns and attributes are in the same order, so one pass pairs them. */
static void write_attributes(export_document *document, const offer *item)
{
    size_t next = 0;

    for (size_t column = 0; column < document->attribute_names.count; column++) {
        slice name = document->attribute_names.items[column];

        for (; next < item->attribute_count && slice_equals(item->attributes[next].name, name);
             next++) {
            if (document->scratch.length > 0)
                buffer_append(&document->scratch, SLICE(VALUE_SEPARATOR));
            buffer_append(&document->scratch, item->attributes[next].value);
        }
        finish_cell(document);
    }
    ASSERT(next == item->attribute_count);
}

static void write_row(export_document *document, const shown_offer *shown)
{
    for (field_id id = 0; id < FIELD_ATTRIBUTE; id++) {
        if (!has_column(document, id))
            continue;
        write_builtin(&document->scratch, shown, id);
        finish_cell(document);
    }
    write_attributes(document, &shown->item);
    finish_row(document);
}

const export_format export_csv = {"csv", write_header, write_row, ""};
