#include "index/segment.h"

static const void *array(bool *whole, const segment *self, size_t section, size_t count,
                         size_t size)
{
    const void *items = container_array(&self->file, section, count, size);

    *whole &= items != NULL;
    return items;
}

static bool open_offer_arrays(segment *self)
{
    static atomic_uint_fast64_t opened;
    const container *file = &self->file;
    size_t count = self->count;
    bool whole = true;

    self->run_starts =
        array(&whole, self, SEGMENT_RUN_STARTS, self->run_count + 1, sizeof(uint16_t));
    self->run_ends = array(&whole, self, SEGMENT_RUN_ENDS, self->words, sizeof(uint64_t));
    self->run_keys = array(&whole, self, SEGMENT_RUN_KEYS, self->run_count, sizeof(product_key));
    self->runs_by_key = array(&whole, self, SEGMENT_RUNS_BY_KEY, self->run_count, sizeof(uint16_t));
    self->by_rank = array(&whole, self, SEGMENT_BY_RANK, count, sizeof(uint16_t));
    self->run_of = array(&whole, self, SEGMENT_RUN_OF, count, sizeof(uint16_t));
    self->ranks = array(&whole, self, SEGMENT_RANKS, count, sizeof(uint16_t));
    self->lengths = array(&whole, self, SEGMENT_LENGTHS, count, sizeof(text_lengths));
    self->popularity = container_array(file, SEGMENT_POPULARITY, count, sizeof(float));
    self->named = array(&whole, self, SEGMENT_WORDS_NAMED, self->spellings.count, sizeof(uint32_t));
    self->hashes = array(&whole, self, SEGMENT_HASHES, count, sizeof(uint64_t));
    self->columns = (offer_columns){
        .serial = ++opened,
        .count = count,
        .price = array(&whole, self, SEGMENT_PRICES, count, sizeof(amount)),
        .currency = array(&whole, self, SEGMENT_CURRENCIES, count, sizeof(currency)),
        .sale_price = container_array(file, SEGMENT_SALE_PRICES, count, sizeof(amount)),
        .sale_starts = container_array(file, SEGMENT_SALE_STARTS, count, sizeof(moment)),
        .sale_ends = container_array(file, SEGMENT_SALE_ENDS, count, sizeof(moment)),
    };
    segment_offer_columns(&self->columns);
    return whole && (self->columns.sale_starts == NULL) == (self->columns.sale_ends == NULL);
}

static bool field_fits(const segment *self, const stored_field *stored)
{
    size_t section = stored->is_dense ? SEGMENT_DENSE : SEGMENT_SPARSE_OFFERS;
    size_t room = container_section(&self->file, section).length / sizeof(uint16_t);

    return (uint64_t)stored->first_value + stored->value_count <= self->values.count &&
           stored->column_start <= room && stored->column_length <= room - stored->column_start &&
           (!stored->is_dense || stored->column_length == self->count);
}

static column find_column(const segment *self, field which)
{
    buffer name = {0};
    uint32_t number;

    stored_field_write_name(&name, which);

    bool found = dictionary_find(&number, &self->field_names, buffer_slice(&name));

    buffer_free(&name);
    if (!found)
        return (column){0};

    const stored_field *stored = &self->fields[number];
    column values = {.first_value = stored->first_value, .value_count = stored->value_count};

    if (stored->is_dense) {
        values.dense = (const uint16_t *)container_section(&self->file, SEGMENT_DENSE).data +
                       stored->column_start;
        return values;
    }
    values.sparse_offers =
        (const uint16_t *)container_section(&self->file, SEGMENT_SPARSE_OFFERS).data +
        stored->column_start;
    values.sparse_values =
        (const uint32_t *)container_section(&self->file, SEGMENT_SPARSE_VALUES).data +
        stored->column_start;
    values.sparse_count = stored->column_length;
    return values;
}

static bool open_fields(segment *self)
{
    const container *file = &self->file;
    size_t sparse_count = container_section(file, SEGMENT_SPARSE_OFFERS).length / sizeof(uint16_t);
    bool whole = dictionary_open(&self->field_names, container_section(file, SEGMENT_FIELD_NAMES));

    self->fields =
        array(&whole, self, SEGMENT_FIELDS, self->field_names.count, sizeof(stored_field));
    array(&whole, self, SEGMENT_SPARSE_VALUES, sparse_count, sizeof(uint32_t));
    for (size_t i = 0; whole && i < self->field_names.count; i++)
        whole = field_fits(self, &self->fields[i]);
    for (field_id id = 0; whole && id < FIELD_ATTRIBUTE; id++)
        self->builtins[id] = find_column(self, field_builtin(id));
    self->id_slots = array(&whole, self, SEGMENT_ID_SLOTS,
                           id_slot_count(self->builtins[FIELD_ID].value_count), sizeof(id_slot));
    return whole && self->builtins[FIELD_SOURCE].dense != NULL &&
           self->builtins[FIELD_ID].dense != NULL &&
           self->builtins[FIELD_AVAILABILITY].dense != NULL;
}

static bool open_sections(segment *self)
{
    const container *file = &self->file;
    const segment_summary *summary = container_array(file, SEGMENT_SUMMARY, 1, sizeof *summary);

    if (summary == NULL || summary->offer_count > SEGMENT_MAX_OFFERS)
        return false;
    self->count = summary->offer_count;
    self->words = bitset_words(self->count);
    self->run_count = summary->run_count;
    return dictionary_open(&self->terms, container_section(file, SEGMENT_TERMS)) &&
           dictionary_open(&self->spellings, container_section(file, SEGMENT_WORDS)) &&
           dictionary_open(&self->values, container_section(file, SEGMENT_VALUES)) &&
           postings_open(&self->term_postings, file, SEGMENT_TERM_POSTINGS, self->terms.count,
                         self->count) &&
           postings_open(&self->value_postings, file, SEGMENT_VALUE_POSTINGS, self->values.count,
                         self->count) &&
           open_offer_arrays(self) && open_fields(self);
}

status segment_open(segment **out, const char *path, error *err)
{
    segment *self = NEW(segment);
    status result = container_open(&self->file, path, SEGMENT_KIND, err);

    self->holders = 1;
    if (result == STATUS_OK && !open_sections(self))
        result = container_damaged(&self->file, err, "its sections do not fit together");
    if (result != STATUS_OK) {
        segment_release(self);
        self = NULL;
    }
    *out = self;
    return result;
}

segment *segment_retain(segment *self)
{
    self->holders++;
    return self;
}

void segment_release(segment *self)
{
    if (self == NULL || --self->holders > 0)
        return;
    container_close(&self->file);
    free(self);
}

column segment_column(const segment *self, field which)
{
    return which.id < FIELD_ATTRIBUTE ? self->builtins[which.id] : find_column(self, which);
}

uint32_t segment_find_value(const segment *self, const column *values, slice key)
{
    uint32_t end = values->first_value + values->value_count;

    return dictionary_lower_bound(&self->values, values->first_value, end, key) -
           values->first_value;
}

size_t column_seek(const column *values, size_t start, size_t offer_number)
{
    size_t end = start;

    for (size_t step = 1; end < values->sparse_count && values->sparse_offers[end] < offer_number;
         step *= 2) {
        start = end + 1;
        end += step;
    }
    end = MINIMUM(end, values->sparse_count);
    while (start < end) {
        size_t middle = start + (end - start) / 2;

        if (values->sparse_offers[middle] < offer_number)
            start = middle + 1;
        else
            end = middle;
    }
    return start;
}

holders segment_term(const segment *self, slice term)
{
    uint32_t number;

    if (!dictionary_find(&number, &self->terms, term))
        return (holders){0};
    return postings_get(&self->term_postings, number);
}

/* Sources and ids are their own keys. */
static slice exact_value(const segment *self, field_id id, size_t offer_number)
{
    const column *values = &self->builtins[id];
    slice entry = segment_entry(self, values, values->dense[offer_number] - 1U);

    return slice_after(slice_first(entry, entry.length - 1), 1);
}

slice segment_source(const segment *self, size_t offer_number)
{
    return exact_value(self, FIELD_SOURCE, offer_number);
}

slice segment_id(const segment *self, size_t offer_number)
{
    return exact_value(self, FIELD_ID, offer_number);
}

size_t segment_rank_of(const segment *self, slice source, slice id)
{
    size_t first = 0;
    size_t end = self->count;

    while (first < end) {
        size_t middle = first + (end - first) / 2;
        int order = slice_compare(segment_source(self, self->by_rank[middle]), source);

        if (order == 0)
            order = slice_compare(segment_id(self, self->by_rank[middle]), id);
        if (order < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

size_t segment_find_product(const segment *self, product_key key)
{
    size_t first = 0;
    size_t end = self->run_count;

    while (first < end) {
        size_t middle = first + (end - first) / 2;

        if (product_key_compare(self->run_keys[self->runs_by_key[middle]], key) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}
