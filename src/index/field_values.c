#include "index/field_values.h"

#include "base/string_sort.h"
#include "model/offer.h"
#include "text/value_key.h"

/* From this share of the offers on, two bytes for every offer beat a search for each. */
enum { DENSE_ONE_IN = 16 };
enum { BYTES_PER_HOLDING = 24, BYTES_PER_SPELLING = 64 };

static uint32_t add_category(field_values *values, slice path)
{
    uint32_t number = string_table_add(&values->spellings, path);

    if (number < values->parents.count)
        return number;
    VECTOR_PUSH(&values->parents, 0);

    const char *last_mark = memrchr(path.data, '>', path.length);

    if (last_mark != NULL) {
        slice above = slice_trim(slice_first(path, (size_t)(last_mark - path.data)));
        uint32_t parent = add_category(values, above);

        values->parents.items[number] = parent + 1;
    }
    return number;
}

/* Names of single offers or products seldom come again, so it is cheaper to let the sort find those
 * that do. */
static uint32_t add_spelling(field_values *values, slice value)
{
    switch (values->id) {
    case FIELD_CATEGORIES:
        return add_category(values, value);
    case FIELD_ID:
    case FIELD_GROUP_ID:
    case FIELD_TITLE:
    case FIELD_SKU:
    case FIELD_GTIN:
    case FIELD_MPN:
        return string_table_append(&values->spellings, value);
    default:
        return string_table_add(&values->spellings, value);
    }
}

size_t field_values_add(field_values *values, size_t offer_number, slice value)
{
    size_t held_before = values->holdings.count;
    size_t spellings_before = string_table_count(&values->spellings);
    size_t bytes_before = values->spellings.bytes.length;
    bool is_category = values->id == FIELD_CATEGORIES;

    if (held_before == 0 ||
        !slice_equals(value, string_table_get(&values->spellings, values->latest)))
        values->latest = add_spelling(values, value);
    values->repeats |=
        held_before > 0 && values->holdings.items[held_before - 1].offer == offer_number;
    values->given_count++;
    VECTOR_PUSH(&values->holdings, (holding){values->latest, (uint16_t)offer_number, false});
    for (uint32_t node = values->latest; is_category && values->parents.items[node] > 0;) {
        node = values->parents.items[node] - 1;
        VECTOR_PUSH(&values->holdings, (holding){node, (uint16_t)offer_number, true});
    }
    return (values->holdings.count - held_before) * BYTES_PER_HOLDING +
           (string_table_count(&values->spellings) - spellings_before) * BYTES_PER_SPELLING +
           (values->spellings.bytes.length - bytes_before) * 3;
}

slice field_sections_entry(const void *sections, uint32_t number)
{
    const field_sections *self = sections;
    size_t start = number > 0 ? self->entry_ends.items[number - 1] : 0;

    return (slice){self->entry_bytes.data + start, self->entry_ends.items[number] - start};
}

void field_sections_add_entry(field_sections *sections, field_id id, slice spelling)
{
    buffer *bytes = &sections->entry_bytes;
    size_t start = bytes->length;

    value_key_write(bytes, field_type_of(id), spelling);

    slice key = slice_after(buffer_slice(bytes), start);
    bool is_its_key = slice_equals(slice_after(key, 1), spelling);
    bool is_its_end = id == FIELD_GTIN && slice_ends_with(key, spelling);

    buffer_append_byte(bytes, '\0');

    /* Titles are sorted and compared, but never listed as a facet. */
    if (!is_its_key && is_its_end)
        buffer_append(bytes,
                      (slice){(const char[]){'\0', (char)(key.length - spelling.length)}, 2});
    else if (!is_its_key && id != FIELD_TITLE)
        buffer_append(bytes, spelling);
    VECTOR_PUSH(&sections->entry_ends, bytes->length);
}

typedef struct later_entries {
    const field_sections *sections;
    uint32_t first;
} later_entries;

static slice later_entry(const void *context, uint32_t number)
{
    const later_entries *later = context;

    return field_sections_entry(later->sections, later->first + number);
}

/* Returns each spelling's place among the field's entries. The caller frees it. */
static uint32_t *write_entries(const field_values *values, field_sections *sections)
{
    size_t count = string_table_count(&values->spellings);
    later_entries added = {sections, (uint32_t)sections->entry_ends.count};
    uint32_t *places = NEW_ARRAY(uint32_t, count);

    for (size_t i = 0; i < count; i++)
        field_sections_add_entry(sections, values->id, string_table_get(&values->spellings, i));

    uint32_t *order = string_sort(count, later_entry, &added);

    for (uint32_t i = 0, distinct = 0; i < count; i++) {
        if (i == 0 ||
            !slice_equals(later_entry(&added, order[i]), later_entry(&added, order[i - 1]))) {
            VECTOR_PUSH(&sections->entry_order, added.first + order[i]);
            distinct++;
        }
        places[order[i]] = distinct - 1;
    }
    free(order);
    return places;
}

static void write_postings(const field_values *values, const uint32_t *places, size_t count,
                           postings_writer *out)
{
    uint32_t *starts = NEW_ARRAY(uint32_t, count + 1);
    uint32_t *lengths = NEW_ARRAY(uint32_t, count);
    uint32_t *inverted = NEW_ARRAY(uint32_t, values->holdings.count);

    for (size_t i = 0; i < values->holdings.count; i++)
        starts[places[values->holdings.items[i].spelling] + 1]++;
    for (size_t place = 0; place < count; place++)
        starts[place + 1] += starts[place];
    for (size_t i = 0; i < values->holdings.count; i++) {
        holding held = values->holdings.items[i];
        uint32_t place = places[held.spelling];
        uint32_t *next = inverted + starts[place] + lengths[place];

        *next = posting_of(held.offer, 0);
        lengths[place] += lengths[place] == 0 || next[-1] != *next;
    }
    for (size_t place = 0; place < count; place++)
        postings_writer_add(out, inverted + starts[place], lengths[place]);
    free(starts);
    free(lengths);
    free(inverted);
}

static void write_dense(stored_field *out, const field_values *values, const uint32_t *places,
                        field_sections *sections)
{
    out->is_dense = true;
    out->column_start = sections->dense.count;
    out->column_length = (uint32_t)sections->offer_count;
    VECTOR_RESERVE(&sections->dense, sections->offer_count);

    uint16_t *dense = sections->dense.items + sections->dense.count;

    memset(dense, 0, sections->offer_count * sizeof *dense);
    sections->dense.count += sections->offer_count;
    for (size_t i = 0; i < values->holdings.count; i++) {
        holding held = values->holdings.items[i];

        if (!held.is_ancestor)
            dense[held.offer] = (uint16_t)(places[held.spelling] + 1);
    }
}

static void write_sparse(stored_field *out, const field_values *values, const uint32_t *places,
                         field_sections *sections)
{
    out->column_start = sections->sparse_offers.count;
    out->column_length = (uint32_t)values->given_count;
    for (size_t i = 0; i < values->holdings.count; i++) {
        holding held = values->holdings.items[i];

        if (held.is_ancestor)
            continue;
        VECTOR_PUSH(&sections->sparse_offers, held.offer);
        VECTOR_PUSH(&sections->sparse_values, places[held.spelling]);
    }
}

stored_field field_values_write(const field_values *values, field_sections *sections)
{
    stored_field stored = {.first_value = (uint32_t)sections->entry_order.count};
    uint32_t *places = write_entries(values, sections);

    stored.value_count = (uint32_t)sections->entry_order.count - stored.first_value;

    bool has_column = field_type_of(values->id) != FIELD_TYPE_PRESENCE;
    bool is_dense = !values->repeats && stored.value_count <= UINT16_MAX &&
                    values->given_count * DENSE_ONE_IN >= sections->offer_count;

    write_postings(values, places, stored.value_count, &sections->postings);
    if (has_column && is_dense)
        write_dense(&stored, values, places, sections);
    else if (has_column)
        write_sparse(&stored, values, places, sections);
    free(places);
    return stored;
}

void field_values_free(field_values *values)
{
    string_table_free(&values->spellings);
    free(values->parents.items);
    free(values->holdings.items);
    *values = (field_values){.id = values->id};
}
