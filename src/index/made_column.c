#include "index/made_column.h"

struct made_column {
    column values;
    dictionary strings;
    postings lists;
    field_sections sections;
    uint32_t *offsets;
    buffer bytes;
};

static void sort_entries(made_column *self)
{
    field_sections *sections = &self->sections;
    size_t count = sections->entry_order.count;

    self->offsets = NEW_ARRAY(uint32_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        buffer_append(&self->bytes, field_sections_entry(sections, sections->entry_order.items[i]));
        self->offsets[i + 1] = (uint32_t)self->bytes.length;
    }
    self->strings = (dictionary){(uint32_t)count, .offsets = self->offsets,
                                 .bytes = buffer_slice(&self->bytes)};
    buffer_free(&sections->entry_bytes);
    free(sections->entry_ends.items);
    free(sections->entry_order.items);
}

made_column *made_column_new(const field_values *values, size_t offer_count)
{
    made_column *self = NEW(made_column);
    field_sections *sections = &self->sections;

    sections->offer_count = offer_count;
    sections->postings.offer_count = offer_count;

    stored_field stored = field_values_write(values, sections);

    sort_entries(self);
    self->lists = postings_writer_lend(&sections->postings);
    self->values = (column){
        .serial = segment_new_serial(),
        .strings = &self->strings,
        .lists = &self->lists,
        .value_count = stored.value_count,
        .dense = sections->dense.items,
        .sparse_offers = sections->sparse_offers.items,
        .sparse_values = sections->sparse_values.items,
        .sparse_count = sections->sparse_offers.count,
    };
    return self;
}

void made_column_free(made_column *self)
{
    if (self == NULL)
        return;
    postings_writer_free(&self->sections.postings);
    free(self->sections.dense.items);
    free(self->sections.sparse_offers.items);
    free(self->sections.sparse_values.items);
    buffer_free(&self->bytes);
    free(self->offsets);
    free(self);
}

column made_column_values(const made_column *self)
{
    return self->values;
}
