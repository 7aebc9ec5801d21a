#include "index/segment.h"

#include "base/shared_block.h"
#include "index/availability_column.h"
#include "index/decoded_column.h"
#include "index/popularity_patch.h"
#include "index/quick_column.h"
#include "index/segment_check.h"
#include "index/segment_patch.h"
#include "index/title_entries.h"

uint64_t segment_new_serial(void)
{
    static atomic_uint_fast64_t latest;

    return ++latest;
}

static const void *array(bool *whole, const segment *self, size_t section, size_t count,
                         size_t size)
{
    const void *items = container_array(&self->file, section, count, size);

    *whole &= items != NULL;
    return items;
}

static bool open_offer_arrays(segment *self)
{
    const container *file = &self->file;
    size_t count = self->count;
    bool whole = true;

    self->run_starts =
        array(&whole, self, SEGMENT_RUN_STARTS, self->run_count + 1, sizeof(uint16_t));
    self->run_ends = array(&whole, self, SEGMENT_RUN_ENDS, self->words, sizeof(uint64_t));
    self->first_runs = array(&whole, self, SEGMENT_FIRST_RUNS, self->words, sizeof(uint16_t));
    self->run_keys = array(&whole, self, SEGMENT_RUN_KEYS, self->run_count, sizeof(product_key));
    self->runs_by_key = array(&whole, self, SEGMENT_RUNS_BY_KEY, self->run_count, sizeof(uint16_t));
    self->by_rank = array(&whole, self, SEGMENT_BY_RANK, count, sizeof(uint16_t));
    self->run_of = array(&whole, self, SEGMENT_RUN_OF, count, sizeof(uint16_t));
    self->ranks = array(&whole, self, SEGMENT_RANKS, count, sizeof(uint16_t));
    self->lengths = array(&whole, self, SEGMENT_LENGTHS, count, sizeof(text_lengths));
    self->shortest_titles =
        array(&whole, self, SEGMENT_SHORTEST_TITLES, self->words, sizeof(uint64_t));
    self->popularity = container_array(file, SEGMENT_POPULARITY, count, sizeof(float));
    self->named = array(&whole, self, SEGMENT_WORDS_NAMED, self->spellings.count, sizeof(uint32_t));
    self->hashes = array(&whole, self, SEGMENT_HASHES, count, sizeof(uint64_t));
    self->stored_prices[QUICK_PRICE] = array(&whole, self, SEGMENT_PRICES, count, sizeof(amount));
    self->stored_prices[QUICK_SALE_PRICE] =
        container_array(file, SEGMENT_SALE_PRICES, count, sizeof(amount));
    self->stored_prices[QUICK_SALE_STARTS] =
        container_array(file, SEGMENT_SALE_STARTS, count, sizeof(moment));
    self->stored_prices[QUICK_SALE_ENDS] =
        container_array(file, SEGMENT_SALE_ENDS, count, sizeof(moment));
    self->columns = (offer_columns){
        .serial = segment_new_serial(),
        .is_closed = shared_zeroed(sizeof(atomic_bool)),
        .count = count,
        .currency = array(&whole, self, SEGMENT_CURRENCIES, count, sizeof(currency)),
    };
    segment_offer_columns(&self->columns);
    segment_lay_pages(self);
    return whole;
}

static bool field_fits(const segment *self, const stored_field *stored)
{
    size_t section = stored->is_dense ? SEGMENT_DENSE : SEGMENT_SPARSE_OFFERS;
    size_t room = container_section(&self->file, section).length / sizeof(uint16_t);

    return (uint64_t)stored->first_value + stored->value_count <= self->values.count &&
           stored->column_start <= room && stored->column_length <= room - stored->column_start &&
           (!stored->is_dense || stored->column_length == self->count);
}

static column empty_column(const segment *self)
{
    return (column){self->columns.serial, .strings = &self->values, .lists = &self->value_postings};
}

column segment_stored_column(const segment *self, uint32_t number)
{
    const stored_field *stored = &self->fields[number];
    column values = empty_column(self);

    values.first_value = stored->first_value;
    values.value_count = stored->value_count;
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

static column find_column(const segment *self, field which)
{
    buffer name = {0};
    uint32_t number;

    stored_field_write_name(&name, which);

    bool found = dictionary_find(&number, &self->field_names, buffer_slice(&name));

    buffer_free(&name);
    return found ? segment_stored_column(self, number) : empty_column(self);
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
    slice common = container_section(file, SEGMENT_COMMON_TERMS);

    if (summary == NULL || summary->offer_count > SEGMENT_MAX_OFFERS ||
        summary->run_count > summary->offer_count)
        return false;
    self->summary = *summary;
    self->common_terms = (const common_term *)common.data;
    self->common_term_slots = common.length / sizeof(common_term);
    self->count = summary->offer_count;
    self->words = bitset_words(self->count);
    self->run_count = summary->run_count;
    return dictionary_open(&self->terms, container_section(file, SEGMENT_TERMS)) &&
           dictionary_open(&self->spellings, container_section(file, SEGMENT_WORDS)) &&
           dictionary_open(&self->values, container_section(file, SEGMENT_VALUES)) &&
           postings_open(&self->run_postings, file, SEGMENT_RUN_POSTINGS, self->terms.count,
                         self->run_count) &&
           postings_open(&self->offer_postings, file, SEGMENT_OFFER_POSTINGS, self->terms.count,
                         self->count) &&
           postings_open(&self->value_postings, file, SEGMENT_VALUE_POSTINGS, self->values.count,
                         self->count) &&
           open_offer_arrays(self) && open_fields(self);
}

static status finish_opening(segment **out, status result, bool is_ours, error *err)
{
    (*out)->holders = 1;
    if (result == STATUS_OK && !(open_sections(*out) && (is_ours || segment_is_consistent(*out))))
        result = container_damaged(&(*out)->file, err, "its sections do not fit together");
    if (result != STATUS_OK) {
        segment_release(*out);
        *out = NULL;
    }
    return result;
}

status segment_open(segment **out, const char *path, error *err)
{
    *out = NEW(segment);
    container_preload(path);

    status result = container_open(&(*out)->file, path, SEGMENT_KIND, err);

    if (result == STATUS_OK)
        result = container_check_once(&(*out)->file, SEGMENT_KIND, 0, err);
    return finish_opening(out, result, false, err);
}

status segment_open_written(segment **out, const char *path, error *err)
{
    *out = NEW(segment);
    return finish_opening(out, container_open(&(*out)->file, path, SEGMENT_KIND, err), true, err);
}

status segment_take(segment **out, container_writer *writer, error *err)
{
    *out = NEW(segment);
    return finish_opening(out, container_take(&(*out)->file, writer, SEGMENT_KIND, err), true, err);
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
    if (self->origin != NULL) {
        segment_free_patches(self);
        segment_release(self->origin);
    } else {
        if (self->columns.is_closed != NULL)
            *(atomic_bool *)self->columns.is_closed = true;
        shared_release(self->columns.is_closed);
        decoded_columns_free(self);
        title_entries_free(self->titles);
        container_close(&self->file);
    }
    free(self);
}

column segment_column(const segment *self, field which)
{
    quick_field quick = self->patched_fields != 0 ? quick_field_of(which.id) : QUICK_COUNT;

    if (which.id == FIELD_TITLE)
        return title_column(self);
    if (which.id == FIELD_POPULARITY)
        return segment_popularity_column(self, true);
    if (quick != QUICK_PRICE && (self->patched_fields >> quick & 1) != 0)
        return quick == QUICK_AVAILABILITY ? availability_column_get(self)
                                           : quick_column_get(self, quick);
    return which.id < FIELD_ATTRIBUTE ? self->builtins[which.id] : find_column(self, which);
}
