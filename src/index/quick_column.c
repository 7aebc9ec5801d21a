#include "index/quick_column.h"

#include "index/field_values.h"
#include "index/segment_patch.h"

struct quick_column {
    atomic_size_t holders;
    column values;
    dictionary strings;
    postings lists;
    postings_writer lists_memory;
    uint32_t *offsets;
    buffer bytes;
    uint16_t *dense;
};

/* Numbers the distinct values from 1, as they come. */
typedef struct distinct_values {
    VECTOR(int64_t) values;
    uint16_t *slots;
} distinct_values;

enum { SLOT_BITS = 17 };

static inline uint16_t number_of(distinct_values *seen, int64_t value)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    size_t at = (uint64_t)value * golden_ratio >> (WORD_BITS - SLOT_BITS);

    for (; seen->slots[at] != 0; at = (at + 1) % (1 << SLOT_BITS)) {
        if (seen->values.items[seen->slots[at] - 1] == value)
            return seen->slots[at];
    }
    VECTOR_PUSH(&seen->values, value);
    return seen->slots[at] = (uint16_t)seen->values.count;
}

static void number_offers(uint16_t *out, distinct_values *seen, const segment *offers,
                          quick_field which)
{
    int64_t page[PRICE_BLOCK_OFFERS];

    for (size_t first = 0; first < offers->count; first += PRICE_BLOCK_OFFERS) {
        size_t count = MINIMUM(offers->count - first, PRICE_BLOCK_OFFERS);

        segment_read_page(page, offers, which, first / PRICE_BLOCK_OFFERS);
        for (size_t at = 0; which == QUICK_SALE_PRICE && at < count; at++)
            page[at] = page[at] == AMOUNT_NONE ? AMOUNT_NONE : 0; /* only its presence counts */
        for (size_t at = 0; at < count; at++)
            out[first + at] = number_of(seen, page[at]);
    }
}

/* The entry of each distinct value; it is empty for the one that stands for none. */
static void write_entries(field_sections *out, const distinct_values *seen, quick_field which)
{
    field_id id = quick_field_id(which);
    buffer spelling = {0};

    for (size_t i = 0; i < seen->values.count; i++) {
        offer item = OFFER_EMPTY;
        quick_values values = quick_values_of(&item);

        values.of[which] = seen->values.items[i];
        quick_values_put(&item, values);
        buffer_clear(&spelling);
        offer_write_values(&spelling, &item, field_builtin(id), SLICE(""));
        if (spelling.length == 0)
            VECTOR_PUSH(&out->entry_ends, out->entry_bytes.length);
        else
            field_sections_add_entry(
                out, id, which == QUICK_SALE_PRICE ? SLICE("") : buffer_slice(&spelling));
    }
    buffer_free(&spelling);
}

/* Returns the column's value plus one, or zero, for each number. The caller frees it. */
static uint16_t *make_dictionary(quick_column *self, const distinct_values *seen, quick_field which)
{
    size_t count = seen->values.count;
    uint16_t *renumbered = NEW_ARRAY(uint16_t, count + 1);
    field_sections entries = {0};
    uint32_t kept = 0;

    buffer_reserve(&entries.entry_bytes, 1);
    write_entries(&entries, seen, which);

    uint32_t *order = string_sort(count, field_sections_entry, &entries);

    self->offsets = NEW_ARRAY(uint32_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        slice entry = field_sections_entry(&entries, order[i]);

        if (entry.length == 0)
            continue;
        buffer_append(&self->bytes, entry);
        self->offsets[++kept] = (uint32_t)self->bytes.length;
        renumbered[order[i] + 1] = (uint16_t)kept;
    }
    self->strings =
        (dictionary){kept, .offsets = self->offsets, .bytes = buffer_slice(&self->bytes)};
    buffer_free(&entries.entry_bytes);
    free(entries.entry_ends.items);
    free(order);
    return renumbered;
}

static void make_postings(quick_column *self, size_t offer_count)
{
    size_t count = self->strings.count;
    uint32_t *ends = NEW_ARRAY(uint32_t, count + 2);
    uint32_t *inverted = memory_resize(NULL, offer_count, sizeof *inverted);

    for (size_t i = 0; i < offer_count; i++)
        ends[self->dense[i] + 1]++;
    for (size_t value = 0; value <= count; value++)
        ends[value + 1] += ends[value];
    for (size_t i = 0; i < offer_count; i++)
        inverted[ends[self->dense[i]]++] = posting_of(i, 0);
    self->lists_memory.offer_count = offer_count;
    for (size_t value = 0; value < count; value++)
        postings_writer_add(&self->lists_memory, inverted + ends[value],
                            ends[value + 1] - ends[value]);
    self->lists = postings_writer_lend(&self->lists_memory);
    free(inverted);
    free(ends);
}

/* Takes the offers' numbers, and what they stand for. */
static quick_column *finish_column(uint16_t *dense, size_t offer_count, distinct_values seen,
                                   quick_field which)
{
    quick_column *self = NEW(quick_column);

    self->holders = 1;
    self->dense = dense;

    uint16_t *renumbered = make_dictionary(self, &seen, which);

    for (size_t i = 0; i < offer_count; i++)
        self->dense[i] = renumbered[self->dense[i]];
    make_postings(self, offer_count);
    self->values = (column){.serial = segment_new_serial(),
                            .strings = &self->strings,
                            .lists = &self->lists,
                            .value_count = self->strings.count,
                            .dense = which != QUICK_SALE_PRICE ? self->dense : NULL};
    free(renumbered);
    free(seen.values.items);
    free(seen.slots);
    return self;
}

static quick_column *make_column(const segment *offers, quick_field which)
{
    distinct_values seen = {.slots = NEW_ARRAY(uint16_t, 1 << SLOT_BITS)};
    uint16_t *dense = NEW_ARRAY(uint16_t, offers->count);

    number_offers(dense, &seen, offers, which);
    return finish_column(dense, offers->count, seen, which);
}

quick_column *quick_column_of_stock(const int64_t *counts, size_t offer_count)
{
    distinct_values seen = {.slots = NEW_ARRAY(uint16_t, 1 << SLOT_BITS)};
    uint16_t *dense = NEW_ARRAY(uint16_t, offer_count);

    for (size_t i = 0; i < offer_count; i++)
        dense[i] = number_of(&seen, counts[i]);
    return finish_column(dense, offer_count, seen, QUICK_STOCK);
}

column quick_column_values(const quick_column *self)
{
    return self->values;
}

column quick_column_get(const segment *offers, quick_field which)
{
    _Atomic(quick_column *) *slot = &((segment *)offers)->quick_columns[which];
    quick_column *found = *slot;

    if (found != NULL)
        return found->values;

    /* Two threads may both make it, which is cheaper than having every search take a lock. */
    quick_column *made = make_column(offers, which);

    if (atomic_compare_exchange_strong(slot, &found, made))
        return made->values;
    quick_column_release(made);
    return found->values;
}

quick_column *quick_column_retain(quick_column *self)
{
    if (self != NULL)
        self->holders++;
    return self;
}

void quick_column_release(quick_column *self)
{
    if (self == NULL || --self->holders > 0)
        return;
    postings_writer_free(&self->lists_memory);
    buffer_free(&self->bytes);
    free(self->offsets);
    free(self->dense);
    free(self);
}
