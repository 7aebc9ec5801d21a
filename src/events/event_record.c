#include "events/event_record.h"

/* Every record has a source. No real one can have this name. */
#define NO_SOURCE "(none)"

const field_schema event_record_schema = {
    .is_records = true,
    .declared = "amount:money:currency,position:number,quantity:number,results:number,time:time,"
                "trusted:boolean",
};

/* The index makes no words of a private attribute, which is all that the mark does here. */
static void add_code(event_record *self, const char *name, slice value)
{
    if (value.length > 0)
        VECTOR_PUSH(&self->attributes, (attribute){slice_of(name), value, .is_private = true});
}

static void add_words(event_record *self, const char *name, slice value)
{
    if (value.length > 0)
        VECTOR_PUSH(&self->attributes, (attribute){slice_of(name), .value = value});
}

static void add_written(event_record *self, const char *name)
{
    add_code(self, name, arena_copy(&self->text, buffer_slice(&self->scratch)));
    buffer_clear(&self->scratch);
}

static void add_count(event_record *self, const char *name, int64_t count)
{
    if (count == EVENT_NO_COUNT)
        return;
    buffer_append_integer(&self->scratch, count);
    add_written(self, name);
}

/* The category and each one above it, so that a filter can take in a subtree. */
static void add_categories(event_record *self, slice path)
{
    for (size_t i = 0; i < path.length; i++) {
        if (slice_starts_with(slice_after(path, i), SLICE(CATEGORY_SEPARATOR)))
            add_code(self, "categories", slice_first(path, i));
    }
    add_code(self, "categories", path);
}

const offer *event_record_make(event_record *self, const event *item)
{
    self->attributes.count = 0;
    arena_reset(&self->text);

    /* In byte order of their names. */
    if (item->amount != AMOUNT_NONE) {
        buffer_append_string(&self->scratch, item->is_refund ? "-" : "");
        amount_write(&self->scratch, item->amount, currency_decimals(item->currency));
        add_written(self, "amount");
    }
    add_words(self, "brand", item->brand);
    add_categories(self, item->category);
    add_words(self, "category", item->category);
    add_code(self, "channel", item->channel);
    if (item->currency != CURRENCY_NONE) {
        buffer_append_string(&self->scratch, currency_name(item->currency).letters);
        add_written(self, "currency");
    }
    add_code(self, "merchant", item->source);
    add_code(self, "offer", item->offer_id);
    add_count(self, "position", item->position);
    add_code(self, "product", item->product);
    add_count(self, "quantity", item->quantity);
    add_words(self, "query", item->query);
    add_count(self, "results", item->results);
    add_code(self, "search_id", item->search_id);
    moment_write(&self->scratch, moment_make(item->time, MOMENT_INSTANT));
    add_written(self, "time");
    add_code(self, "trusted", item->is_trusted ? SLICE("true") : SLICE("false"));
    add_code(self, "type", slice_of(event_type_name(item->type)));
    add_code(self, "visitor", item->visitor);

    self->made = OFFER_EMPTY;
    self->made.source = item->source.length > 0 ? item->source : SLICE(NO_SOURCE);
    self->made.id = item->id;
    self->made.attributes = self->attributes.items;
    self->made.attribute_count = self->attributes.count;
    return &self->made;
}

void event_record_free(event_record *self)
{
    free(self->attributes.items);
    arena_free(&self->text);
    buffer_free(&self->scratch);
}
