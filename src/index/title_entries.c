#include "index/title_entries.h"

enum { GROUP_ENTRIES = 16 };

typedef struct unpacked_titles {
    dictionary strings;
    uint32_t *offsets;
    buffer bytes;
} unpacked_titles;

static size_t group_count(size_t entry_count)
{
    return (entry_count + GROUP_ENTRIES - 1) / GROUP_ENTRIES;
}

static uint8_t shared_start(slice left, slice right)
{
    size_t most = MINIMUM(MINIMUM(left.length, right.length), UINT8_MAX);
    size_t shared = 0;

    while (shared < most && left.data[shared] == right.data[shared])
        shared++;
    return (uint8_t)shared;
}

void title_entries_write(container_writer *file, const dictionary_source *entries)
{
    VECTOR(uint32_t) offsets = {0};
    buffer bytes = {0};
    slice before = {0};

    for (size_t i = 0; i < entries->count; i++) {
        slice key = value_entry_key(entries->get(entries->context, entries->order[i]));
        uint8_t shared = i % GROUP_ENTRIES != 0 ? shared_start(before, key) : 0;

        if (i % GROUP_ENTRIES == 0)
            VECTOR_PUSH(&offsets, (uint32_t)bytes.length);
        buffer_append_byte(&bytes, (char)shared);
        buffer_append(&bytes, slice_after(key, shared));
        buffer_append_byte(&bytes, '\0');
        before = key;
    }
    VECTOR_PUSH(&offsets, (uint32_t)bytes.length);
    container_write_section(file, SEGMENT_TITLES, offsets.items, offsets.count * sizeof(uint32_t));
    container_write(file, bytes.data, bytes.length);
    free(offsets.items);
    buffer_free(&bytes);
}

/* A damaged one reads as empty, and so do its entries. */
static slice group_bytes(const segment *offers, size_t group)
{
    slice section = container_section(&offers->file, SEGMENT_TITLES);
    size_t table = (group_count(offers->builtins[FIELD_TITLE].value_count) + 1) * sizeof(uint32_t);
    const uint32_t *offsets = (const uint32_t *)section.data;

    if (section.length < table)
        return SLICE("");
    return slice_first(slice_after(section, table + offsets[group]),
                       offsets[group + 1] - offsets[group]);
}

/* Turns the key before into the next. */
static void take_key(buffer *key, slice *rest)
{
    size_t shared = rest->length > 0 ? (uint8_t)rest->data[0] : 0;
    slice own = value_entry_key(slice_after(*rest, 1));

    key->length = MINIMUM(key->length, shared);
    buffer_append(key, own);
    *rest = slice_after(*rest, 1 + own.length + 1);
}

slice title_entry(const segment *offers, uint32_t value, arena *pool)
{
    slice rest = group_bytes(offers, value / GROUP_ENTRIES);
    buffer key = {0};

    for (size_t i = 0; i <= value % GROUP_ENTRIES; i++)
        take_key(&key, &rest);

    slice entry = arena_copy(pool, buffer_slice(&key));

    buffer_free(&key);
    return (slice){entry.data, entry.length + 1};
}

static unpacked_titles *unpack(const segment *offers)
{
    const column *stored = &offers->builtins[FIELD_TITLE];
    unpacked_titles *made = NEW(unpacked_titles);
    uint32_t end = stored->first_value + stored->value_count;
    buffer key = {0};
    slice rest = {0};

    /* They keep their numbers in the segment's dictionary, which the postings go by. */
    made->offsets = NEW_ARRAY(uint32_t, (size_t)end + 1);
    for (uint32_t i = 0; i < stored->value_count; i++) {
        if (i % GROUP_ENTRIES == 0)
            rest = group_bytes(offers, i / GROUP_ENTRIES);
        take_key(&key, &rest);
        buffer_append(&made->bytes, buffer_slice(&key));
        buffer_append_byte(&made->bytes, '\0');
        made->offsets[stored->first_value + i + 1] = (uint32_t)made->bytes.length;
    }
    made->strings =
        (dictionary){end, .offsets = made->offsets, .bytes = buffer_slice(&made->bytes)};
    buffer_free(&key);
    return made;
}

column title_column(const segment *offers)
{
    segment *home = segment_unpatched((segment *)offers);
    column values = offers->builtins[FIELD_TITLE];
    unpacked_titles *found = home->titles;

    /* Two threads may both make them, which is cheaper than having every search take a lock. */
    if (found == NULL) {
        unpacked_titles *made = unpack(offers);

        if (atomic_compare_exchange_strong(&home->titles, &found, made))
            found = made;
        else
            title_entries_free(made);
    }
    values.strings = &found->strings;
    return values;
}

void title_entries_free(unpacked_titles *titles)
{
    if (titles == NULL)
        return;
    free(titles->offsets);
    buffer_free(&titles->bytes);
    free(titles);
}
