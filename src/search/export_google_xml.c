/* RSS 2.0 with Google Merchant Center's namespace. */
#include "base/xml_writer.h"
#include "search/export_format.h"

#include <libxml/chvalid.h>
#include <unicode/utf8.h>

/* Google wants both ends of a sale, so an open end is written as a far one. */
#define EARLIEST_SALE_START "1970-01-01T00:00:00Z"
#define LATEST_SALE_END "9999-12-31T00:00:00Z"

/* The fields that are written as they are, one element for each value. */
static const struct {
    field_id id;
    const char *element;
} plain_fields[] = {
    {FIELD_ID, "g:id"},
    {FIELD_TITLE, "title"},
    {FIELD_DESCRIPTION, "description"},
    {FIELD_LINK, "link"},
    {FIELD_SOURCE, "g:source"},
    {FIELD_GROUP_ID, "g:item_group_id"},
    {FIELD_BRAND, "g:brand"},
    {FIELD_CATEGORIES, "g:product_type"},
    {FIELD_AVAILABILITY, "g:availability"},
    {FIELD_STOCK, "g:stock"},
    {FIELD_STOCK_BY_LOCATION, "g:stock_by_location"},
    {FIELD_SKU, "g:sku"},
    {FIELD_GTIN, "g:gtin"},
    {FIELD_MPN, "g:mpn"},
    {FIELD_RELATED, "g:related"},
    {FIELD_POPULARITY, "g:popularity"},
    {FIELD_UPDATED_AT, "g:updated_at"},
};

/* Google's names for built-in fields, where they are not ours. */
static const char *const google_names[] = {
    "item_group_id",         "product_type", "image_link", "sale_price_effective_date",
    "additional_image_link",
};

static void write_element(buffer *out, const char *element, slice text)
{
    buffer_append_byte(out, '<');
    buffer_append_string(out, element);
    buffer_append_byte(out, '>');
    xml_write_text(out, text);
    buffer_append(out, SLICE("</"));
    buffer_append_string(out, element);
    buffer_append(out, SLICE(">\n"));
}

/* By the rules of XML 1.0's fourth edition, which every parser accepts. */
static void write_name(buffer *out, slice name)
{
    for (size_t at = 0; at < name.length;) {
        size_t start = at;
        UChar32 decoded;

        U8_NEXT(name.data, at, name.length, decoded);

        unsigned character = (unsigned)decoded;
        bool may_start = xmlIsBaseCharQ(character) || xmlIsIdeographicQ(character);
        bool may_follow = xmlIsDigitQ(character) || xmlIsCombiningQ(character) ||
                          xmlIsExtenderQ(character) || character == '_' || character == '.';

        if (start == 0 && may_follow && !may_start)
            buffer_append_byte(out, '_');
        if (may_start || may_follow)
            buffer_append_bytes(out, name.data + start, at - start);
        else
            buffer_printf(out, "_x%04X_", character);
    }
}

static bool is_taken(slice name)
{
    for (size_t i = 0; i < COUNT_OF(google_names); i++) {
        if (slice_is(name, google_names[i]))
            return true;
    }
    return !field_equals(field_resolve(name), (field){FIELD_ATTRIBUTE, name});
}

/* `opening` is "<" or "</". */
static void write_tag(buffer *out, const char *opening, slice name, bool is_outermost)
{
    buffer_append_string(out, opening);
    buffer_append_string(out, is_outermost && is_taken(name) ? "g:attributes." : "g:");
    write_name(out, name);
    buffer_append_byte(out, '>');
}

/* The first `skipped` bytes of the name are those of the element around it. */
static void write_attribute(buffer *out, const attribute *written, size_t skipped)
{
    write_tag(out, "<", slice_after(written->name, skipped), skipped == 0);
    xml_write_text(out, written->value);
    write_tag(out, "</", slice_after(written->name, skipped), skipped == 0);
    buffer_append_byte(out, '\n');
}

/* How many times each name occurs, or 0 if that differs between names. */
static size_t common_repeats(const attribute *members, size_t count)
{
    size_t repeats = 1;

    while (repeats < count && slice_equals(members[repeats].name, members[0].name))
        repeats++;
    for (size_t i = 1; i < count; i++) {
        if (slice_equals(members[i].name, members[i - 1].name) == (i % repeats == 0))
            return 0;
    }
    return count % repeats == 0 ? repeats : 0;
}

/* `shipping.country` and `shipping.price` go back into <g:shipping> elements, the first values in
 * the first. If one has fewer values, which belong together is unknown and the dotted names stay.
 */
static void write_group(buffer *out, slice name, const attribute *members, size_t count)
{
    size_t repeats = common_repeats(members, count);

    for (size_t i = 0; i < count && repeats == 0; i++)
        write_attribute(out, &members[i], 0);
    for (size_t round = 0; round < repeats; round++) {
        write_tag(out, "<", name, true);
        for (size_t i = round; i < count; i += repeats)
            write_attribute(out, &members[i], name.length + 1);
        write_tag(out, "</", name, true);
        buffer_append_byte(out, '\n');
    }
}

static void write_attributes(buffer *out, const offer *item)
{
    for (size_t first = 0, end; first < item->attribute_count; first = end) {
        slice name = item->attributes[first].name;
        const char *dot = memchr(name.data, '.', name.length);

        end = first + 1;
        if (dot == NULL) {
            write_attribute(out, &item->attributes[first], 0);
            continue;
        }

        slice group = slice_first(name, (size_t)(dot - name.data));
        slice prefix = slice_first(name, group.length + 1);

        while (end < item->attribute_count && slice_starts_with(item->attributes[end].name, prefix))
            end++;
        write_group(out, group, item->attributes + first, end - first);
    }
}

static void write_price(buffer *out, const char *element, amount price, const shown_offer *shown)
{
    if (price == AMOUNT_NONE)
        return;
    buffer_printf(out, "<%s>", element);
    amount_write(out, price, shown->decimals);
    buffer_printf(out, " %s</%s>\n", currency_name(shown->item.currency).letters, element);
}

static void write_sale_end(buffer *out, moment time, const char *if_open)
{
    if (time != MOMENT_NONE)
        moment_write(out, time);
    else
        buffer_append_string(out, if_open);
}

static void write_prices(buffer *out, const shown_offer *shown)
{
    const offer *item = &shown->item;
    bool is_reduced = shown->on_channel && shown->regular_price > item->price;

    write_price(out, "g:price", is_reduced ? shown->regular_price : item->price, shown);
    write_price(out, "g:sale_price", is_reduced ? item->price : item->sale_price, shown);
    if (item->sale_starts == MOMENT_NONE && item->sale_ends == MOMENT_NONE)
        return;
    buffer_append(out, SLICE("<g:sale_price_effective_date>"));
    write_sale_end(out, item->sale_starts, EARLIEST_SALE_START);
    buffer_append_byte(out, '/');
    write_sale_end(out, item->sale_ends, LATEST_SALE_END);
    buffer_append(out, SLICE("</g:sale_price_effective_date>\n"));
}

typedef struct element_writer {
    buffer *out;
    const char *element;
} element_writer;

static void write_value(void *context, slice value)
{
    const element_writer *writer = context;

    write_element(writer->out, writer->element, value);
}

static void write_item(export_document *document, const shown_offer *shown)
{
    const offer *item = &shown->item;
    buffer *out = &document->out;

    buffer_append(out, SLICE("<item>\n"));
    for (size_t i = 0; i < COUNT_OF(plain_fields); i++) {
        element_writer writer = {out, plain_fields[i].element};

        offer_visit_values(item, field_builtin(plain_fields[i].id), &document->scratch, write_value,
                           &writer);
    }
    write_prices(out, shown);
    for (size_t i = 0; i < item->images.count; i++)
        write_element(out, i == 0 ? "g:image_link" : "g:additional_image_link",
                      item->images.items[i]);
    write_attributes(out, item);
    buffer_append(out, SLICE("</item>\n"));
}

/* RSS requires a link to the site, and the nearest thing we know is where an offer's link leads. */
static slice site_of(const offer *first)
{
    slice link = first != NULL ? first->link : (slice){0};
    size_t slashes = 0;

    if (!slice_starts_with(link, SLICE("https://")) && !slice_starts_with(link, SLICE("http://")))
        return SLICE("about:blank");
    for (size_t i = 0; i < link.length; i++) {
        if (link.data[i] == '/' && ++slashes > strlen("//"))
            return slice_first(link, i + 1);
    }
    return link;
}

static void write_channel(export_document *document, const offer *first)
{
    buffer *out = &document->out;

    buffer_append(out, SLICE("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                             "<rss version=\"2.0\" xmlns:g=\"http://base.google.com/ns/1.0\">\n"
                             "<channel>\n"));
    write_element(out, "title", document->catalog);
    write_element(out, "link", site_of(first));
    write_element(out, "description", SLICE("Offers exported by Aisle"));
}

const export_format export_google_xml = {"google-xml", write_channel, write_item,
                                         "</channel>\n</rss>\n"};
