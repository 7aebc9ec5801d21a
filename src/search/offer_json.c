#include "search/offer_json.h"

#include "base/json_writer.h"
#include "model/location_stock.h"
#include "query/prices.h"
#include "search/image_template.h"

enum { PERCENT_DECIMALS = 2 };

bool offer_member_is_added(slice name)
{
    static const char *const names[] = {"product", "offers",    "price_range", "variants",
                                        "pinned",  "highlight", "explain",     "asked"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (slice_is(name, names[i]))
            return true;
    }
    return false;
}

bool record_name_is_taken(slice name)
{
    static const char *const names[] = {"source",  "id",    "pinned",     "highlight",
                                        "explain", "asked", "distance_km"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (slice_is(name, names[i]))
            return true;
    }
    return slice_starts_with(name, SLICE("attributes."));
}

static void write_key(buffer *out, field_id id)
{
    slice name = field_builtin(id).name;
    char *next = buffer_reserve(out, name.length + strlen(",\"\":"));

    if (id != FIELD_SOURCE)
        *next++ = ',';
    *next++ = '"';
    next = mempcpy(next, name.data, name.length);
    *next++ = '"';
    *next++ = ':';
    out->length = (size_t)(next - out->data);
}

static void write_text(buffer *out, field_id id, slice text)
{
    if (text.length == 0)
        return;
    write_key(out, id);
    json_write_string(out, text);
}

static void write_texts(buffer *out, field_id id, slice_list texts)
{
    if (texts.count == 0 && id != FIELD_CATEGORIES)
        return;
    write_key(out, id);
    json_write_open(out, '[');
    for (size_t i = 0; i < texts.count; i++)
        json_write_string(out, texts.items[i]);
    json_write_close(out, ']');
}

static void write_images(buffer *out, slice_list urls, const field_choice *fields)
{
    buffer made = {0};

    if (fields->max_images > 0)
        urls.count = MINIMUM(urls.count, fields->max_images);
    if (fields->image_url.length == 0 || urls.count == 0) {
        write_texts(out, FIELD_IMAGES, urls);
        return;
    }
    write_key(out, FIELD_IMAGES);
    json_write_open(out, '[');
    for (size_t i = 0; i < urls.count; i++) {
        buffer_clear(&made);
        image_template_apply(&made, fields->image_url, urls.items[i]);
        json_write_string(out, buffer_slice(&made));
    }
    json_write_close(out, ']');
    buffer_free(&made);
}

static void write_amount(buffer *out, field_id id, amount value, const shown_offer *shown)
{
    write_key(out, id);
    amount_write_json(out, value, shown->decimals);
}

static void write_moment(buffer *out, field_id id, moment time)
{
    if (time == MOMENT_NONE)
        return;
    write_key(out, id);
    buffer_append_byte(out, '"');
    moment_write(out, time);
    buffer_append_byte(out, '"');
}

static void write_currency(buffer *out, currency unit)
{
    write_key(out, FIELD_CURRENCY);
    if (unit == CURRENCY_NONE)
        json_write_raw(out, SLICE("null"));
    else
        json_write_string(out, slice_of(currency_name(unit).letters));
}

static void write_locations(buffer *out, const offer *item)
{
    location_cursor each;

    if (item->locations.length == 0)
        return;
    write_key(out, FIELD_STOCK_BY_LOCATION);
    json_write_open(out, '{');
    FOR_EACH_LOCATION (&each, item->locations) {
        json_write_key(out, each.name);
        json_write_integer(out, each.stock);
    }
    json_write_close(out, '}');
}

/* The fields that are neither plain text nor lists of it. */
static void write_typed(buffer *out, field_id id, const shown_offer *shown)
{
    const offer *item = &shown->item;

    if (id == FIELD_PRICE) {
        write_amount(out, id, item->price, shown);
    } else if (id == FIELD_REGULAR_PRICE && shown->on_channel) {
        write_amount(out, id, shown->regular_price, shown);
    } else if (id == FIELD_SALE_PRICE && item->sale_price != AMOUNT_NONE) {
        write_amount(out, id, item->sale_price, shown);
    } else if (id == FIELD_CURRENCY) {
        write_currency(out, item->currency);
    } else if (id == FIELD_SALE_STARTS || id == FIELD_SALE_ENDS) {
        write_moment(out, id, id == FIELD_SALE_STARTS ? item->sale_starts : item->sale_ends);
    } else if (id == FIELD_UPDATED_AT) {
        write_moment(out, id, item->updated_at);
    } else if (id == FIELD_STOCK && item->stock != STOCK_UNKNOWN) {
        write_key(out, id);
        json_write_integer(out, item->stock);
    } else if (id == FIELD_STOCK_BY_LOCATION) {
        write_locations(out, item);
    } else if (id == FIELD_POPULARITY && item->popularity.length > 0) {
        write_key(out, id);
        json_write_raw(out, item->popularity);
    }
}

static void write_discount(buffer *out, const shown_offer *shown)
{
    offer_prices prices = {shown->item.price, shown->regular_price};

    if (!shown->on_channel)
        return;
    write_key(out, FIELD_DISCOUNT_PERCENT);
    amount_write_json(out, offer_prices_get(prices, FIELD_DISCOUNT_PERCENT), PERCENT_DECIMALS);
}

static bool is_chosen(const field_choice *fields, slice name)
{
    for (size_t i = 0; i < fields->attributes.count; i++) {
        if (slice_equals(fields->attributes.items[i], name))
            return true;
    }
    return fields->attributes.count == 0;
}

void record_write_key(buffer *out, slice name)
{
    buffer whole = {0};

    if (record_name_is_taken(name))
        buffer_printf(&whole, "attributes.%.*s", SLICE_ARGUMENTS(name));
    json_write_key(out, whole.length > 0 ? buffer_slice(&whole) : name);
    buffer_free(&whole);
}

/* Those of one name. In a record, numbers and booleans are JSON's own. */
static void write_attribute(buffer *out, const attribute *values, size_t count,
                            const field_schema *as_record)
{
    declared_type type = DECLARED_NONE;

    if (as_record != NULL) {
        type = field_schema_type(as_record, (field){FIELD_ATTRIBUTE, values->name});
        record_write_key(out, values->name);
    } else {
        json_write_key(out, values->name);
    }
    if (count > 1)
        json_write_open(out, '[');
    for (size_t i = 0; i < count; i++) {
        if (type == DECLARED_NUMBER || type == DECLARED_BOOLEAN)
            json_write_raw(out, values[i].value);
        else
            json_write_string(out, values[i].value);
    }
    if (count > 1)
        json_write_close(out, ']');
}

static void write_attributes(buffer *out, const shown_offer *shown, const field_choice *fields)
{
    const attribute *all = shown->item.attributes;
    size_t count = shown->item.attribute_count;

    if ((fields->omitted >> FIELD_ATTRIBUTE & 1) != 0)
        return;
    if (shown->as_record == NULL) {
        JSON_WRITE_KEY(out, "attributes");
        json_write_open(out, '{');
    }
    for (size_t start = 0, end; start < count; start = end) {
        end = start + 1;
        while (end < count && slice_equals(all[end].name, all[start].name))
            end++;
        if (is_chosen(fields, all[start].name))
            write_attribute(out, &all[start], end - start, shown->as_record);
    }
    if (shown->as_record == NULL)
        json_write_close(out, '}');
}

static void write_members(buffer *out, const shown_offer *shown, const field_choice *fields)
{
    const offer *item = &shown->item;
    const slice state = availability_name(item->availability);
    const slice *const texts[FIELD_ATTRIBUTE] = {
        [FIELD_SOURCE] = &item->source,
        [FIELD_ID] = &item->id,
        [FIELD_GROUP_ID] = &item->group_id,
        [FIELD_TITLE] = &item->title,
        [FIELD_DESCRIPTION] = &item->description,
        [FIELD_BRAND] = &item->brand,
        [FIELD_AVAILABILITY] = &state,
        [FIELD_SKU] = &item->sku,
        [FIELD_GTIN] = &item->gtin,
        [FIELD_MPN] = &item->mpn,
        [FIELD_LINK] = &item->link,
    };
    const slice_list *const lists[FIELD_ATTRIBUTE] = {
        [FIELD_CATEGORIES] = &item->categories,
        [FIELD_RELATED] = &item->related,
    };
    field_id end = shown->as_record != NULL ? FIELD_ID + 1 : FIELD_ATTRIBUTE;

    for (field_id id = 0; id < end; id++) {
        if ((fields->omitted >> id & 1) != 0 || (id == FIELD_RELATED && fields->expands_related))
            continue;
        if (texts[id] != NULL)
            write_text(out, id, *texts[id]);
        else if (lists[id] != NULL)
            write_texts(out, id, *lists[id]);
        else if (id == FIELD_IMAGES)
            write_images(out, item->images, fields);
        else if (id == FIELD_DISCOUNT_PERCENT && fields->omitted != 0)
            write_discount(out, shown); /* only where it is asked for */
        else
            write_typed(out, id, shown);
    }
    write_attributes(out, shown, fields);
}

size_t offer_write_open(buffer *out, const shown_offer *shown, const field_choice *fields)
{
    json_write_open(out, '{');

    size_t start = out->length - 1;

    write_members(out, shown, fields);
    return start;
}

void offer_write_close(buffer *out, size_t start, const field_choice *fields)
{
    json_write_close(out, '}');
    if (fields->version != NULL && fields->version->move_count > 0)
        response_version_apply(out, start, fields->version);
}

void shown_offer_write_json(buffer *out, const shown_offer *shown)
{
    const field_choice all = {0};

    offer_write_close(out, offer_write_open(out, shown, &all), &all);
}
