/* Finds a value, an offer or a product in an open segment. */
#include "index/segment.h"

uint32_t column_find_value(const column *values, slice key)
{
    uint32_t end = values->first_value + values->value_count;

    return dictionary_lower_bound(values->strings, values->first_value, end, key) -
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

/* Sources and ids are their own keys. */
static slice exact_value(const segment *self, field_id id, size_t offer_number)
{
    const column *values = &self->builtins[id];
    slice entry = column_entry(values, values->dense[offer_number] - 1U);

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

static bool is_product_below(const segment *self, size_t place, product_key key)
{
    return product_key_compare(self->run_keys[self->runs_by_key[place]], key) < 0;
}

/* Keys are hashes, so a key tells roughly where it is. Each look is two cache misses. */
static size_t guess_product(const segment *self, product_key key)
{
    enum { GUESSES = 3, KEY_SHIFT = 32 };
    int64_t count = (int64_t)self->run_count;
    int64_t place = 0;
    int64_t found = 0;

    for (int guess = 0; guess < GUESSES; guess++) {
        place += ((int64_t)(key.high >> KEY_SHIFT) - found) * count / ((int64_t)1 << KEY_SHIFT);
        place = MAXIMUM(MINIMUM(place, count - 1), 0);
        found = (int64_t)(self->run_keys[self->runs_by_key[place]].high >> KEY_SHIFT);
    }
    return (size_t)place;
}

size_t segment_find_product(const segment *self, product_key key)
{
    size_t first = self->run_count > 0 ? guess_product(self, key) : 0;
    size_t end = first;

    for (size_t step = 2; first > 0 && !is_product_below(self, first - 1, key); step *= 2) {
        end = first - 1;
        first -= MINIMUM(step, first);
    }
    for (size_t step = 2; end < self->run_count && is_product_below(self, end, key); step *= 2) {
        first = end + 1;
        end = MINIMUM(end + step, self->run_count);
    }
    while (first < end) {
        size_t middle = first + (end - first) / 2;

        if (is_product_below(self, middle, key))
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}
