/* Every segment is checked before a process first uses it, so the long loops have no branches and
 * are vectorised. */
#include "index/segment_check.h"

#include "index/kernels.h"
#include "index/store_stock.h"
#include "model/stored_values.h"

static bool are_at_most(const uint16_t *numbers, size_t count, size_t most)
{
    uint16_t limit = (uint16_t)MINIMUM(most, UINT16_MAX);
    uint16_t excess = 0;

    for (size_t i = 0; i < count; i++)
        excess |= numbers[i] > limit;
    return excess == 0;
}

static bool are_below(const uint16_t *numbers, size_t count, size_t limit)
{
    return count == 0 || (limit > 0 && are_at_most(numbers, count, limit - 1));
}

/* Of numbers that are not above the one before. */
static uint32_t count_stalls(const uint16_t *numbers, size_t count)
{
    uint32_t stalls = 0;

    for (size_t i = 1; i < count; i++)
        stalls += numbers[i] <= numbers[i - 1];
    return stalls;
}

/* Each list rises if the numbers stall only where a list starts. */
static bool lists_rise(const postings *self, size_t entry_count)
{
    uint32_t length = postings_start(self, entry_count);
    uint32_t stalls = 0;
    uint32_t before = 0;

    for (size_t entry = 0; entry <= entry_count; entry++) {
        uint32_t start = postings_start(self, entry);

        if (start < before || start > length)
            return false;
        if (start > 0 && start < length)
            stalls += (uint32_t)(start > before) & (self->lists[start] <= self->lists[start - 1]);
        before = start;
    }
    return stalls == count_stalls(self->lists, length);
}

static bool bitsets_fit(const postings *self, size_t entry_count, size_t limit)
{
    for (size_t i = 0; i < self->frequent_count; i++) {
        const frequent_entry *entry = &self->frequent[i];
        const uint64_t *bits = self->bits + i * self->words;

        if (entry->number >= entry_count || (i > 0 && entry->number <= entry[-1].number) ||
            entry->count < POSTINGS_LEAST_FREQUENT || !bitset_fits(bits, limit) ||
            entry->count != kernels_best()->count_common(bits, bits, self->words))
            return false;
    }
    return true;
}

static bool impacts_fit(const postings *self, const container *file, size_t first_section)
{
    size_t room = container_section(file, first_section + POSTINGS_BIT_IMPACTS).length;

    for (size_t i = 0; i < self->frequent_count; i++) {
        if (self->frequent[i].first_impact > room ||
            self->frequent[i].count > room - self->frequent[i].first_impact)
            return false;
    }
    return container_section(file, first_section + POSTINGS_LIST_IMPACTS).length ==
           container_section(file, first_section + POSTINGS_LISTS).length / sizeof(uint16_t);
}

static bool postings_fit(const postings *self, size_t entry_count, size_t limit)
{
    return lists_rise(self, entry_count) &&
           are_below(self->lists, postings_start(self, entry_count), limit) &&
           bitsets_fit(self, entry_count, limit);
}

static bool terms_fit(const segment *self)
{
    for (size_t i = 0; i < self->common_term_slots; i++) {
        if (self->common_terms[i].offers > self->count)
            return false;
    }
    return postings_fit(&self->run_postings, self->terms.count, self->run_count) &&
           postings_fit(&self->offer_postings, self->terms.count, self->count) &&
           impacts_fit(&self->run_postings, &self->file, SEGMENT_RUN_POSTINGS) &&
           impacts_fit(&self->offer_postings, &self->file, SEGMENT_OFFER_POSTINGS);
}

static bool runs_fit(const segment *self)
{
    size_t run = 0;

    if (self->run_starts[0] != 0 || self->run_starts[self->run_count] != self->count ||
        count_stalls(self->run_starts, self->run_count + 1) > 0 ||
        !bitset_fits(self->run_ends, self->count))
        return false;
    for (size_t i = 0; i < self->count; i++) {
        bool is_last = self->run_starts[run + 1] == i + 1;

        if (self->run_of[i] != run || bitset_has(self->run_ends, i) != is_last ||
            (i % WORD_BITS == 0 && self->first_runs[i / WORD_BITS] != run))
            return false;
        run += is_last;
    }
    return are_below(self->runs_by_key, self->run_count, self->run_count);
}

static bool ranks_fit(const segment *self)
{
    bool fit = are_below(self->ranks, self->count, self->count);

    for (size_t i = 0; fit && i < self->count; i++)
        fit = self->by_rank[self->ranks[i]] == i;
    return fit;
}

static bool column_fits(const segment *self, column values)
{
    uint32_t faults = 0;

    if (values.dense != NULL)
        return are_at_most(values.dense, self->count, values.value_count);
    for (size_t i = 0; i < values.sparse_count; i++)
        faults |= values.sparse_values[i] >= values.value_count;
    for (size_t i = 1; i < values.sparse_count; i++)
        faults |= values.sparse_offers[i] < values.sparse_offers[i - 1];
    return faults == 0 && are_below(values.sparse_offers, values.sparse_count, self->count);
}

static bool every_offer_has(const segment *self, field_id id)
{
    uint16_t lacks = 0;

    for (size_t i = 0; i < self->count; i++)
        lacks |= self->builtins[id].dense[i] == 0;
    return lacks == 0;
}

/* A search of the table ends at a free slot. */
static bool ids_fit(const segment *self)
{
    uint32_t id_count = self->builtins[FIELD_ID].value_count;
    uint32_t used = 0;
    uint32_t faults = 0;

    for (size_t i = 0; i < id_slot_count(id_count); i++) {
        used += self->id_slots[i].value_plus_one != 0;
        faults |= self->id_slots[i].value_plus_one > id_count;
    }
    return faults == 0 && used == id_count;
}

static bool values_fit(const segment *self)
{
    uint32_t next_value = 0;

    for (uint32_t i = 0; i < self->field_names.count; i++) {
        column values = segment_stored_column(self, i);

        if (values.first_value != next_value || !column_fits(self, values))
            return false;
        next_value += values.value_count;
    }
    return every_offer_has(self, FIELD_SOURCE) && every_offer_has(self, FIELD_ID) &&
           every_offer_has(self, FIELD_AVAILABILITY) && ids_fit(self) &&
           postings_fit(&self->value_postings, self->values.count, self->count);
}

static bool numbers_fit(const segment *self)
{
    uint32_t faults = 0;

    for (quick_field which = 0; which <= QUICK_SALE_ENDS; which++) {
        if (self->stored_prices[which] != NULL &&
            !quick_column_fits(self->stored_prices[which], self->count, which))
            return false;
    }
    for (size_t i = 0; self->popularity != NULL && i < self->count; i++)
        faults |= !(self->popularity[i] >= 0 && self->popularity[i] <= 1);
    return faults == 0;
}

static bool stores_fit(const segment *self)
{
    slice others = container_section(&self->file, SEGMENT_STORE_OTHERS);
    dictionary names;
    postings lists;

    for (size_t i = 0; i < others.length / sizeof(offer_stock); i++) {
        if (((const offer_stock *)others.data)[i].offer >= self->count)
            return false;
    }
    if (container_section(&self->file, SEGMENT_STORES).length == 0)
        return true;
    return dictionary_open(&names, container_section(&self->file, SEGMENT_STORES)) &&
           postings_open(&lists, &self->file, SEGMENT_STORE_POSTINGS, names.count, self->count) &&
           postings_fit(&lists, names.count, self->count) &&
           impacts_fit(&lists, &self->file, SEGMENT_STORE_POSTINGS);
}

bool segment_is_consistent(const segment *self)
{
    return runs_fit(self) && ranks_fit(self) && terms_fit(self) && values_fit(self) &&
           numbers_fit(self) && stores_fit(self);
}
