#include "opensearch/document.h"

#include "base/json_writer.h"
#include "model/geo_point.h"
#include "model/location_stock.h"
#include "model/popularity.h"
#include "opensearch/keyword.h"
#include "opensearch/offer_fields.h"
#include "opensearch/offer_words.h"
#include "opensearch/packed_offer.h"
#include "text/value_key.h"

struct document_writer {
    const index_layout *layout;
    offer_words *words;
    field_home builtins[FIELD_ATTRIBUTE];
    product_key key;
    size_t offer_count;
    buffer out;
    buffer packed; /* this and the next two are lists that are being gathered, without brackets */
    buffer values;
    buffer others;
    buffer prefix; /* of the keywords being written */
    buffer popularity;
    buffer value;
    buffer value_key;
    buffer text;
};

document_writer *document_writer_new(const index_layout *layout)
{
    document_writer *self = NEW(document_writer);

    self->layout = layout;
    self->words = offer_words_new(layout);
    for (field_id id = 0; id < FIELD_ATTRIBUTE; id++)
        self->builtins[id] = field_home_of(layout, field_builtin(id));
    return self;
}

void document_writer_free(document_writer *self)
{
    if (self == NULL)
        return;

    buffer *buffers[] = {&self->out,       &self->packed, &self->values,
                         &self->others,    &self->prefix, &self->value,
                         &self->value_key, &self->text,   &self->popularity};

    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    offer_words_free(self->words);
    free(self);
}

static void write_product_id(buffer *out, product_key key)
{
    json_write_open(out, '"');
    product_key_write(out, key);
    json_write_close(out, '"');
}

void document_begin(document_writer *self, product_key key)
{
    self->key = key;
    self->offer_count = 0;
    buffer_clear(&self->out);
    buffer_clear(&self->packed);
    buffer_append(&self->out, SLICE("{\"" DOCUMENT_OFFERS "\":["));
}

/* Empties the list. */
static void write_list(buffer *out, slice name, buffer *list)
{
    if (list->length == 0)
        return;
    json_write_key(out, name);
    json_write_open(out, '[');
    buffer_append(out, buffer_slice(list));
    json_write_close(out, ']');
    buffer_clear(list);
}

static void write_numbered_key(buffer *out, const char *name, size_t number)
{
    json_write_open(out, '"');
    buffer_append_string(out, name);
    buffer_append_integer(out, (int64_t)number);
    buffer_append(out, SLICE("\":"));
}

static void write_terms(document_writer *self, const offer *item)
{
    offer_terms read = offer_words_read(self->words, item);
    buffer *all = &self->text;
    buffer *placed = &self->value;

    buffer_clear(all);
    buffer_clear(placed);
    for (size_t i = 0; i < read.count; i++) {
        uint8_t impact;
        slice term = term_reader_get(&impact, self->words->terms, i);
        term_place place = term_place_of(impact);

        term_write(all, term);
        buffer_append_byte(all, ' ');
        if (place == PLACE_DESCRIPTION)
            continue;
        buffer_append_byte(placed, (char)('0' + place));
        term_write(placed, term);
        buffer_append_byte(placed, ' ');
    }
    buffer_append(placed, SLICE(TITLE_LENGTH_MARK));
    buffer_append_integer(placed, (int64_t)read.title_words);
    JSON_WRITE_KEY(&self->out, OFFER_WORDS);
    json_write_string(&self->out, buffer_slice(all));
    JSON_WRITE_KEY(&self->out, OFFER_PLACED);
    json_write_string(&self->out, buffer_slice(placed));
    JSON_WRITE_KEY(&self->out, OFFER_BRIEF);
    json_write_integer(&self->out, brevity_level(read.title_words));
}

static void add_key(buffer *list, document_writer *self, slice key, bool as_twin)
{
    buffer_clear(&self->text);
    buffer_append(&self->text, buffer_slice(&self->prefix));
    if (as_twin)
        buffer_append_byte(&self->text, KEYWORD_TWIN);
    keyword_write(&self->text, key);
    json_write_string(list, buffer_slice(&self->text));
}

typedef struct value_list {
    document_writer *writer;
    buffer *list;
    field_type type;
    bool has_twins;
} value_list;

static slice key_of(document_writer *self, field_type type, slice value)
{
    buffer_clear(&self->value_key);
    value_key_write(&self->value_key, type, value);
    return buffer_slice(&self->value_key);
}

static void add_value(void *context, slice value)
{
    const value_list *to = context;

    if (to->type == FIELD_TYPE_PRESENCE && to->list->length > 0)
        return;

    slice key = key_of(to->writer, to->type, value);

    add_key(to->list, to->writer, key, false);
    if (to->has_twins && !slice_starts_with(key, VALUE_KEY_TEXTS))
        add_key(to->list, to->writer, key, true);
}

static void write_builtins(document_writer *self, const offer *item)
{
    buffer_clear(&self->prefix);
    for (field_id id = 0; id < FIELD_ATTRIBUTE; id++) {
        value_list to = {self, &self->values, field_type_of(id), self->builtins[id].has_twins};

        if (to.type == FIELD_TYPE_PRICE)
            continue;
        offer_visit_values(item, field_builtin(id), &self->value, add_value, &to);
        write_list(&self->out, field_home_name(&self->builtins[id]), &self->values);
    }
    for (size_t i = 0; i < item->categories.count; i++) {
        slice key = key_of(self, FIELD_TYPE_CATEGORY, item->categories.items[i]);

        for (size_t end = 1; end <= key.length; end++) {
            if (end == key.length || key.data[end] == VALUE_KEY_LEVEL)
                add_key(&self->values, self, slice_first(key, end), false);
        }
    }
    write_list(&self->out, SLICE(OFFER_TREE), &self->values);
}

static void write_places(document_writer *self, const attribute *values, size_t count)
{
    uint32_t number;
    geo_point place;

    if (!string_table_find(&number, &self->layout->places, values->name))
        return;
    write_numbered_key(&self->out, OFFER_PLACE, number);
    json_write_open(&self->out, '[');
    for (size_t i = 0; i < count; i++) {
        if (!geo_point_parse(&place, values[i].value))
            continue;
        json_write_separator(&self->out);
        buffer_printf(&self->out, "[%.9f,%.9f]", place.longitude, place.latitude);
    }
    json_write_close(&self->out, ']');
}

/* The values have one name. */
static void write_attribute(document_writer *self, const attribute *values, size_t count)
{
    field_home home = field_home_of(self->layout, (field){FIELD_ATTRIBUTE, values->name});
    value_list to = {self, home.is_shared ? &self->others : &self->values, FIELD_TYPE_TEXT,
                     home.has_twins};

    buffer_clear(&self->prefix);
    if (home.is_shared)
        offer_write_attribute_prefix(&self->prefix, values->name);
    for (size_t i = 0; i < count; i++)
        add_value(&to, values[i].value);
    write_list(&self->out, field_home_name(&home), &self->values);
    write_places(self, values, count);
}

static void write_attributes_and_stores(document_writer *self, const offer *item)
{
    const attribute *all = item->attributes;
    value_list to = {self, &self->others, FIELD_TYPE_TEXT, .has_twins = false};
    location_cursor store;

    for (size_t start = 0, end = 0; start < item->attribute_count; start = end) {
        while (end < item->attribute_count && slice_equals(all[end].name, all[start].name))
            end++;
        write_attribute(self, all + start, end - start);
    }
    FOR_EACH_LOCATION (&store, item->locations) {
        buffer_clear(&self->prefix);
        offer_write_store_prefix(&self->prefix, store.name);
        buffer_clear(&self->value);
        buffer_append_integer(&self->value, store.stock);
        add_value(&to, buffer_slice(&self->value));
    }
    write_list(&self->out, SLICE(OFFER_OTHERS), &self->others);
}

static void write_prices(document_writer *self, const channel_price *prices)
{
    for (size_t i = 0; i < self->layout->channels.count; i++) {
        if (!prices[i].is_sold)
            json_write_integer(&self->values, (int64_t)i);
        if (!prices[i].is_sold || prices[i].prices.price == AMOUNT_NONE)
            continue;
        for (field_id id = FIELD_PRICE; id <= FIELD_DISCOUNT_PERCENT; id++) {
            write_numbered_key(&self->out, offer_price_field(id), i);
            json_write_integer(&self->out, offer_prices_get(prices[i].prices, id));
        }
    }
    write_list(&self->out, SLICE(OFFER_UNSOLD), &self->values);
}

static void write_identity(document_writer *self, const offer *item)
{
    buffer_clear(&self->text);
    offer_write_name(&self->text, item->source, item->id);
    JSON_WRITE_KEY(&self->out, OFFER_NAME);
    json_write_string(&self->out, buffer_slice(&self->text));
    JSON_WRITE_KEY(&self->out, OFFER_PRODUCT);
    write_product_id(&self->out, self->key);
    JSON_WRITE_KEY(&self->out, OFFER_SLICE);
    json_write_integer(&self->out, (int64_t)self->key.low);
}

void document_add(document_writer *self, const document_offer *added)
{
    offer item = added->item;

    if (++self->offer_count > DOCUMENT_MOST_OFFERS)
        return;
    packed_offer_write(&self->packed, added, self->layout->channels.count, &self->value);
    buffer_clear(&self->popularity);
    popularity_write_sum(&self->popularity, item.popularity, added->score);
    item.popularity = buffer_slice(&self->popularity);
    json_write_open(&self->out, '{');
    write_identity(self, &item);
    write_terms(self, &item);
    if (item.popularity.length > 0) {
        JSON_WRITE_KEY(&self->out, OFFER_POPULAR);
        json_write_integer(&self->out, popularity_level(item.popularity));
    }
    write_builtins(self, &item);
    write_attributes_and_stores(self, &item);
    write_prices(self, added->prices);
    json_write_close(&self->out, '}');
}

status document_finish(slice *out, document_writer *self, uint64_t digest, error *err)
{
    buffer *made = &self->out;

    if (self->offer_count > DOCUMENT_MOST_OFFERS) {
        buffer_clear(made);
        product_key_write(made, self->key);
        return error_set(err, STATUS_TOO_LARGE,
                         "the product %s has %zu offers, and a cluster takes at most %d in one; "
                         "check catalog.products_by, and the values of its fields in the feeds",
                         buffer_string(made), self->offer_count, DOCUMENT_MOST_OFFERS);
    }
    json_write_close(made, ']');
    JSON_WRITE_KEY(made, DOCUMENT_PRODUCT);
    write_product_id(made, self->key);
    JSON_WRITE_KEY(made, DOCUMENT_SHARE);
    json_write_integer(made, (int64_t)document_share(self->key));
    JSON_WRITE_KEY(made, DOCUMENT_OFFER_COUNT);
    json_write_integer(made, (int64_t)self->offer_count);
    JSON_WRITE_KEY(made, DOCUMENT_DIGEST_HIGH);
    json_write_integer(made, (int64_t)(digest >> 32));
    JSON_WRITE_KEY(made, DOCUMENT_DIGEST_LOW);
    json_write_integer(made, (uint32_t)digest);
    write_list(made, SLICE(DOCUMENT_PACKED), &self->packed);
    json_write_close(made, '}');
    *out = buffer_slice(made);
    return STATUS_OK;
}
