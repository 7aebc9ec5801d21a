#include "model/offer.h"

#include "model/location_stock.h"

slice availability_name(availability state)
{
    switch (state) {
    case AVAILABILITY_OUT_OF_STOCK:
        return SLICE("out_of_stock");
    case AVAILABILITY_PREORDER:
        return SLICE("preorder");
    case AVAILABILITY_BACKORDER:
        return SLICE("backorder");
    default:
        return SLICE("in_stock");
    }
}

size_t availability_readiness(availability state)
{
    static const size_t ranks[] = {[AVAILABILITY_IN_STOCK] = 0,
                                   [AVAILABILITY_BACKORDER] = 1,
                                   [AVAILABILITY_PREORDER] = 2,
                                   [AVAILABILITY_OUT_OF_STOCK] = 3};

    return ranks[state];
}

void category_write_path(buffer *out, slice typed)
{
    size_t start = out->length;

    for (slice name; slice_split(&name, &typed, '>');) {
        name = slice_trim(name);
        if (name.length > 0 && out->length > start)
            buffer_append(out, SLICE(CATEGORY_SEPARATOR));
        buffer_append(out, name);
    }
}

static slice written_amount(buffer *scratch, amount value, currency unit)
{
    if (value != AMOUNT_NONE)
        amount_write(scratch, value, currency_decimals(unit));
    return buffer_slice(scratch);
}

static slice written_moment(buffer *scratch, moment time)
{
    if (time != MOMENT_NONE)
        moment_write(scratch, time);
    return buffer_slice(scratch);
}

/* The value of a field that has at most one. */
static slice single_value(const offer *item, field_id id, buffer *scratch)
{
    buffer_clear(scratch);
    switch (id) {
    case FIELD_SOURCE:
        return item->source;
    case FIELD_ID:
        return item->id;
    case FIELD_GROUP_ID:
        return item->group_id;
    case FIELD_TITLE:
        return item->title;
    case FIELD_DESCRIPTION:
        return item->description;
    case FIELD_BRAND:
        return item->brand;
    case FIELD_PRICE:
        return written_amount(scratch, item->price, item->currency);
    case FIELD_CURRENCY:
        buffer_append_string(scratch, currency_name(item->currency).letters);
        return buffer_slice(scratch);
    case FIELD_SALE_PRICE:
        return written_amount(scratch, item->sale_price, item->currency);
    case FIELD_SALE_STARTS:
        return written_moment(scratch, item->sale_starts);
    case FIELD_SALE_ENDS:
        return written_moment(scratch, item->sale_ends);
    case FIELD_AVAILABILITY:
        return availability_name(item->availability);
    case FIELD_STOCK:
        if (item->stock != STOCK_UNKNOWN)
            buffer_append_integer(scratch, item->stock);
        return buffer_slice(scratch);
    case FIELD_SKU:
        return item->sku;
    case FIELD_GTIN:
        return item->gtin;
    case FIELD_MPN:
        return item->mpn;
    case FIELD_LINK:
        return item->link;
    case FIELD_POPULARITY:
        return item->popularity;
    case FIELD_UPDATED_AT:
        return written_moment(scratch, item->updated_at);
    default:
        return (slice){0};
    }
}

static void visit_list(slice_list values, offer_value_visitor visit, void *context)
{
    for (size_t i = 0; i < values.count; i++)
        visit(context, values.items[i]);
}

static void visit_locations(const offer *item, buffer *scratch, offer_value_visitor visit,
                            void *context)
{
    location_cursor each;

    FOR_EACH_LOCATION (&each, item->locations) {
        buffer_clear(scratch);
        buffer_append(scratch, each.name);
        buffer_append_byte(scratch, ':');
        buffer_append_integer(scratch, each.stock);
        visit(context, buffer_slice(scratch));
    }
}

void offer_visit_values(const offer *item, field which, buffer *scratch, offer_value_visitor visit,
                        void *context)
{
    slice value;

    switch (which.id) {
    case FIELD_CATEGORIES:
        visit_list(item->categories, visit, context);
        break;
    case FIELD_IMAGES:
        visit_list(item->images, visit, context);
        break;
    case FIELD_RELATED:
        visit_list(item->related, visit, context);
        break;
    case FIELD_STOCK_BY_LOCATION:
        visit_locations(item, scratch, visit, context);
        break;
    case FIELD_ATTRIBUTE:
        for (size_t i = 0; i < item->attribute_count; i++) {
            if (slice_equals(item->attributes[i].name, which.name))
                visit(context, item->attributes[i].value);
        }
        break;
    default:
        if ((value = single_value(item, which.id, scratch)).length > 0)
            visit(context, value);
    }
}

typedef struct joined_values {
    buffer *out;
    slice separator;
    bool started;
} joined_values;

static void join_value(void *context, slice value)
{
    joined_values *joined = context;

    if (joined->started)
        buffer_append(joined->out, joined->separator);
    buffer_append(joined->out, value);
    joined->started = true;
}

void offer_write_values(buffer *out, const offer *item, field which, slice separator)
{
    joined_values joined = {out, separator, false};
    buffer scratch = {0};

    offer_visit_values(item, which, &scratch, join_value, &joined);
    buffer_free(&scratch);
}

static void add_text(buffer *content, slice text)
{
    buffer_append(content, text);
    buffer_append_byte(content, '\0');
}

static void add_list(buffer *content, slice_list values)
{
    for (size_t i = 0; i < values.count; i++)
        add_text(content, values.items[i]);
    add_text(content, (slice){0});
}

uint64_t offer_hash(const offer *item, buffer *scratch)
{
    const int64_t numbers[] = {
        item->price, item->currency,     item->sale_price, item->sale_starts,
        item->stock, item->availability, item->sale_ends,  item->updated_at,
    };
    const slice texts[] = {
        item->id,  item->group_id, item->title, item->description, item->brand,
        item->sku, item->gtin,     item->mpn,   item->link,        item->popularity,
    };

    buffer_clear(scratch);
    buffer_append_bytes(scratch, numbers, sizeof numbers);
    add_list(scratch, (slice_list){texts, COUNT_OF(texts)});
    add_list(scratch, item->categories);
    add_list(scratch, item->images);
    add_list(scratch, item->related);
    add_text(scratch, item->locations);
    for (size_t i = 0; i < item->attribute_count; i++) {
        add_text(scratch, item->attributes[i].name);
        add_text(scratch, item->attributes[i].value);
    }
    return slice_hash(buffer_slice(scratch));
}
