#include "index/value_writer.h"

#include "base/integer_sort.h"
#include "index/field_values.h"
#include "index/title_entries.h"

struct value_writer {
    string_table names;          /* the built-in fields in their order, then attributes */
    VECTOR(field_values) fields; /* one for each name */
    size_t offer_count;
    size_t bytes;
    field_values *visited;
    buffer scratch;
};

static field_values *values_of(value_writer *writer, field which)
{
    buffer_clear(&writer->scratch);
    stored_field_write_name(&writer->scratch, which);

    uint32_t number = string_table_add(&writer->names, buffer_slice(&writer->scratch));

    if (number == writer->fields.count)
        VECTOR_PUSH(&writer->fields, (field_values){.id = which.id});
    return &writer->fields.items[number];
}

value_writer *value_writer_new(void)
{
    value_writer *writer = NEW(value_writer);

    for (field_id id = 0; id < FIELD_ATTRIBUTE; id++)
        values_of(writer, field_builtin(id));
    return writer;
}

void value_writer_free(value_writer *writer)
{
    if (writer == NULL)
        return;
    for (size_t i = 0; i < writer->fields.count; i++)
        field_values_free(&writer->fields.items[i]);
    string_table_free(&writer->names);
    free(writer->fields.items);
    buffer_free(&writer->scratch);
    free(writer);
}

static void add_value(void *context, slice value)
{
    value_writer *writer = context;

    if (field_type_of(writer->visited->id) == FIELD_TYPE_PRESENCE)
        value = SLICE("");
    writer->bytes += field_values_add(writer->visited, writer->offer_count, value);
}

void value_writer_add(value_writer *writer, const offer *item)
{
    for (field_id id = 0; id < FIELD_ATTRIBUTE; id++) {
        writer->visited = &writer->fields.items[id];
        if (id == FIELD_STOCK_BY_LOCATION && item->locations.length > 0)
            add_value(writer, SLICE("")); /* once, however many stores there are */
        else if (field_type_of(id) != FIELD_TYPE_PRICE)
            offer_visit_values(item, field_builtin(id), &writer->scratch, add_value, writer);
    }
    for (size_t i = 0; i < item->attribute_count; i++) {
        writer->visited = values_of(writer, (field){FIELD_ATTRIBUTE, item->attributes[i].name});
        add_value(writer, item->attributes[i].value);
    }
    writer->offer_count++;
}

size_t value_writer_bytes(const value_writer *writer)
{
    return writer->bytes;
}

static void write_ranks(container_writer *file, const uint16_t *sources, const uint16_t *ids,
                        size_t count)
{
    uint64_t *order = NEW_ARRAY(uint64_t, 2 * count);
    uint16_t *ranks = NEW_ARRAY(uint16_t, 2 * count);
    uint16_t *by_rank = ranks + count;

    for (size_t i = 0; i < count; i++)
        order[i] = (uint64_t)sources[i] << 32 | (uint64_t)ids[i] << 16 | i;
    integer_sort(order, order + count, count);
    for (size_t rank = 0; rank < count; rank++) {
        by_rank[rank] = (uint16_t)order[rank];
        ranks[by_rank[rank]] = (uint16_t)rank;
    }
    container_write_section(file, SEGMENT_RANKS, ranks, count * sizeof *ranks);
    container_write_section(file, SEGMENT_BY_RANK, by_rank, count * sizeof *by_rank);
    free(order);
    free(ranks);
}

static void write_id_slots(container_writer *file, const field_sections *sections, stored_field ids)
{
    size_t count = id_slot_count(ids.value_count);
    id_slot *slots = NEW_ARRAY(id_slot, count);

    for (uint32_t value = 0; value < ids.value_count; value++) {
        slice entry =
            field_sections_entry(sections, sections->entry_order.items[ids.first_value + value]);
        uint64_t hash = slice_hash(value_entry_spelling(entry));
        size_t at = id_home_slot(hash, count);

        while (slots[at].value_plus_one != 0)
            at = at + 1 < count ? at + 1 : 0;
        slots[at] = (id_slot){(uint16_t)(value + 1), (uint16_t)hash};
    }
    container_write_section(file, SEGMENT_ID_SLOTS, slots, count * sizeof *slots);
    free(slots);
}

typedef struct listed_entries {
    const field_sections *sections;
    stored_field titles;
} listed_entries;

static slice entry_unless_title(const void *context, uint32_t place)
{
    const listed_entries *all = context;

    if (place - all->titles.first_value < all->titles.value_count)
        return SLICE("");
    return field_sections_entry(all->sections, all->sections->entry_order.items[place]);
}

static void write_entries(container_writer *file, const field_sections *sections,
                          stored_field titles)
{
    title_entries_write(file,
                        &(dictionary_source){titles.value_count, field_sections_entry, sections,
                                             sections->entry_order.items + titles.first_value,
                                             .hashed = false});
    dictionary_write(file, SEGMENT_VALUES,
                     &(dictionary_source){sections->entry_order.count, entry_unless_title,
                                          &(listed_entries){sections, titles}, NULL,
                                          .hashed = false});
}

static void write_sections(container_writer *file, field_sections *sections)
{
    postings_writer_finish(&sections->postings, file, SEGMENT_VALUE_POSTINGS);
    container_write_section(file, SEGMENT_DENSE, sections->dense.items,
                            sections->dense.count * sizeof(uint16_t));
    container_write_section(file, SEGMENT_SPARSE_OFFERS, sections->sparse_offers.items,
                            sections->sparse_offers.count * sizeof(uint16_t));
    container_write_section(file, SEGMENT_SPARSE_VALUES, sections->sparse_values.items,
                            sections->sparse_values.count * sizeof(uint32_t));
    buffer_free(&sections->entry_bytes);
    free(sections->entry_ends.items);
    free(sections->entry_order.items);
    free(sections->dense.items);
    free(sections->sparse_offers.items);
    free(sections->sparse_values.items);
}

void value_writer_finish(value_writer *writer, container_writer *file)
{
    field_sections sections = {
        .offer_count = writer->offer_count,
        .postings = {.offer_count = writer->offer_count},
    };
    stored_field *stored = NEW_ARRAY(stored_field, writer->fields.count);

    for (size_t i = 0; i < writer->fields.count; i++) {
        stored[i] = field_values_write(&writer->fields.items[i], &sections);
        field_values_free(&writer->fields.items[i]);
    }
    ASSERT(sections.dense.items != NULL && stored[FIELD_SOURCE].is_dense &&
           stored[FIELD_ID].is_dense);
    write_ranks(file, sections.dense.items + stored[FIELD_SOURCE].column_start,
                sections.dense.items + stored[FIELD_ID].column_start, writer->offer_count);
    write_id_slots(file, &sections, stored[FIELD_ID]);
    write_entries(file, &sections, stored[FIELD_TITLE]);
    write_sections(file, &sections);
    dictionary_write(file, SEGMENT_FIELD_NAMES,
                     &(dictionary_source){writer->fields.count, string_table_getter, &writer->names,
                                          NULL, .hashed = true});
    container_write_section(file, SEGMENT_FIELDS, stored, writer->fields.count * sizeof *stored);
    free(stored);
}
