#include "index/postings.h"

/* A bitset is the smaller from one offer in 16 on, but the faster well before that. */
enum { FREQUENT_ONE_IN = 32 };

_Static_assert((int)POSTINGS_GROUP <= FREQUENT_ONE_IN, "the lists of a group fit a u16");

static void *extend(buffer *section, size_t bytes)
{
    char *added = buffer_reserve(section, bytes);

    section->length += bytes;
    return added;
}

static uint32_t start_count(const postings_writer *writer)
{
    return (uint32_t)(writer->sections[POSTINGS_STARTS].length / sizeof(uint16_t));
}

static void add_start(postings_writer *writer)
{
    uint32_t start = (uint32_t)(writer->sections[POSTINGS_LISTS].length / sizeof(uint16_t));

    if (start_count(writer) % POSTINGS_GROUP == 0) {
        size_t frequent = writer->sections[POSTINGS_FREQUENT].length / sizeof(frequent_entry);
        postings_group group = {start, (uint32_t)frequent};

        writer->group_start = start;
        buffer_append_bytes(&writer->sections[POSTINGS_GROUPS], &group, sizeof group);
    }
    *(uint16_t *)extend(&writer->sections[POSTINGS_STARTS], sizeof(uint16_t)) =
        (uint16_t)(start - writer->group_start);
}

static void add_bits(postings_writer *writer, const uint32_t *items, size_t count)
{
    size_t words = bitset_words(writer->offer_count);
    uint64_t *bits = extend(&writer->sections[POSTINGS_BITS], words * sizeof *bits);
    frequent_entry entry = {
        .number = start_count(writer) - 1,
        .count = (uint32_t)count,
        .first_impact = (uint32_t)writer->sections[POSTINGS_BIT_IMPACTS].length,
    };

    buffer_append_bytes(&writer->sections[POSTINGS_FREQUENT], &entry, sizeof entry);
    bitset_clear(bits, words);
    for (size_t i = 0; i < count; i++)
        bitset_add(bits, items[i] >> 8);
}

static void add_list(postings_writer *writer, const uint32_t *items, size_t count)
{
    uint16_t *list = extend(&writer->sections[POSTINGS_LISTS], count * sizeof *list);

    for (size_t i = 0; i < count; i++)
        list[i] = (uint16_t)(items[i] >> 8);
}

static frequent_entry *last_frequent(const postings_writer *writer)
{
    const buffer *entries = &writer->sections[POSTINGS_FREQUENT];

    return (frequent_entry *)(entries->data + entries->length) - 1;
}

bool postings_are_frequent(size_t count, size_t offer_count)
{
    return count >= POSTINGS_LEAST_FREQUENT && count >= offer_count / FREQUENT_ONE_IN;
}

void postings_writer_add(postings_writer *writer, const uint32_t *items, size_t count)
{
    bool is_frequent = postings_are_frequent(count, writer->offer_count);

    add_start(writer);
    if (count == 0)
        return;
    if (is_frequent)
        add_bits(writer, items, count);
    else
        add_list(writer, items, count);
    if (!writer->has_impacts)
        return;

    uint8_t *restrict impacts = extend(
        &writer->sections[is_frequent ? POSTINGS_BIT_IMPACTS : POSTINGS_LIST_IMPACTS], count);

    for (size_t i = 0; i < count; i++)
        impacts[i] = (uint8_t)items[i];
    if (is_frequent)
        holders_survey(&last_frequent(writer)->survey, (holders){count, .impacts = impacts});
}

void postings_writer_finish(postings_writer *writer, container_writer *file, size_t first_section)
{
    add_start(writer);
    for (size_t i = 0; i < POSTINGS_SECTION_COUNT; i++)
        container_write_section(file, first_section + i, writer->sections[i].data,
                                writer->sections[i].length);
    postings_writer_free(writer);
}

postings postings_writer_lend(postings_writer *writer)
{
    buffer *sections = writer->sections;

    add_start(writer);
    for (size_t i = 0; i < POSTINGS_SECTION_COUNT; i++)
        buffer_reserve(&sections[i], 1); /* so that an empty one has an address */
    return (postings){
        .words = bitset_words(writer->offer_count),
        .groups = (const postings_group *)sections[POSTINGS_GROUPS].data,
        .starts = (const uint16_t *)sections[POSTINGS_STARTS].data,
        .lists = (const uint16_t *)sections[POSTINGS_LISTS].data,
        .list_impacts = (const uint8_t *)sections[POSTINGS_LIST_IMPACTS].data,
        .frequent = (const frequent_entry *)sections[POSTINGS_FREQUENT].data,
        .frequent_count = sections[POSTINGS_FREQUENT].length / sizeof(frequent_entry),
        .bits = (const uint64_t *)sections[POSTINGS_BITS].data,
        .bit_impacts = (const uint8_t *)sections[POSTINGS_BIT_IMPACTS].data,
    };
}

void postings_writer_free(postings_writer *writer)
{
    for (size_t i = 0; i < POSTINGS_SECTION_COUNT; i++)
        buffer_free(&writer->sections[i]);
}
