#include "store/dictionary.h"

#include "base/prefetch.h"

enum { HEADER_WORDS = 2, WRITE_BYTES = 256 * KIB };

static uint32_t home_slot(uint64_t hash, uint32_t slot_count)
{
    return (uint32_t)((hash >> 32) * slot_count >> 32);
}

static uint32_t next_slot(uint32_t slot, uint32_t slot_count)
{
    return slot + 1 < slot_count ? slot + 1 : 0;
}

static uint32_t number_mask(uint32_t count)
{
    return UINT32_MAX >> __builtin_clz(count | 1);
}

static slice source_get(const dictionary_source *source, uint32_t number)
{
    return source->get(source->context, source->order != NULL ? source->order[number] : number);
}

static void write_strings(container_writer *writer, const dictionary_source *source)
{
    buffer pending = {0};

    for (uint32_t i = 0; i < source->count; i++) {
        buffer_append(&pending, source_get(source, i));
        if (pending.length >= WRITE_BYTES || i + 1 == source->count) {
            container_write(writer, pending.data, pending.length);
            buffer_clear(&pending);
        }
    }
    buffer_free(&pending);
}

void dictionary_write(container_writer *writer, size_t section, const dictionary_source *source)
{
    ASSERT(source->count < UINT32_MAX / 2);

    uint32_t count = (uint32_t)source->count;
    uint32_t slot_count = source->hashed ? count + count / 2 + 1 : 0;
    size_t word_count = (size_t)HEADER_WORDS + count + 1 + slot_count;
    uint32_t *words = NEW_ARRAY(uint32_t, word_count);
    uint32_t *offsets = words + HEADER_WORDS;
    uint32_t *slots = offsets + count + 1;

    words[0] = count;
    words[1] = slot_count;
    for (uint32_t i = 0; i < count; i++) {
        slice text = source_get(source, i);

        ASSERT(offsets[i] + text.length <= DICTIONARY_MAX_BYTES);
        offsets[i + 1] = offsets[i] + (uint32_t)text.length;
        if (source->hashed) {
            uint64_t hash = slice_hash(text);
            uint32_t slot = home_slot(hash, slot_count);

            while (slots[slot] != 0)
                slot = next_slot(slot, slot_count);
            slots[slot] = ((uint32_t)hash & ~number_mask(count)) | (i + 1);
        }
    }
    container_write_section(writer, section, words, word_count * sizeof *words);
    free(words);
    write_strings(writer, source);
}

bool dictionary_open(dictionary *out, slice section)
{
    const uint32_t *words = (const uint32_t *)section.data;

    if (section.length < HEADER_WORDS * sizeof *words)
        return false;

    size_t table_length = ((size_t)HEADER_WORDS + words[0] + 1 + words[1]) * sizeof *words;

    if (table_length > section.length)
        return false;
    *out = (dictionary){
        .count = words[0],
        .slot_count = words[1],
        .offsets = words + HEADER_WORDS,
        .slots = words + HEADER_WORDS + words[0] + 1,
        .bytes = slice_after(section, table_length),
    };
    return true;
}

/* A walk from a hash's home slot to the next free one. */
typedef struct probe {
    uint32_t slot;
    uint32_t left;
    uint32_t hash;
} probe;

static probe probe_start(const dictionary *strings, uint64_t hash)
{
    return (probe){home_slot(hash, strings->slot_count), strings->slot_count, (uint32_t)hash};
}

/* The next string that may have the hash. The others' bytes, far away in memory, are not read. */
static inline bool probe_next(uint32_t *out, probe *walk, const dictionary *strings)
{
    uint32_t mask = number_mask(strings->count);

    while (walk->left > 0 && strings->slots[walk->slot] != 0) {
        uint32_t held = strings->slots[walk->slot];

        walk->slot = next_slot(walk->slot, strings->slot_count);
        walk->left--;
        *out = (held & mask) - 1;
        if (((held ^ walk->hash) & ~mask) == 0 && *out < strings->count)
            return true;
    }
    return false;
}

bool dictionary_guess(uint32_t *out, const dictionary *strings, uint64_t hash)
{
    probe walk = probe_start(strings, hash);

    return probe_next(out, &walk, strings);
}

void dictionary_prefetch(const dictionary *strings, uint64_t hash, int step)
{
    uint32_t number;

    if (step == 0)
        prefetch(&strings->slots[home_slot(hash, strings->slot_count)]);
    else if (dictionary_guess(&number, strings, hash))
        prefetch(step == 1 ? (const void *)&strings->offsets[number]
                           : dictionary_get(strings, number).data);
}

bool dictionary_find(uint32_t *out, const dictionary *strings, slice text)
{
    probe walk = probe_start(strings, slice_hash(text));

    for (uint32_t number; probe_next(&number, &walk, strings);) {
        if (slice_equals(dictionary_get(strings, number), text)) {
            *out = number;
            return true;
        }
    }
    return false;
}

uint32_t dictionary_lower_bound(const dictionary *strings, uint32_t first, uint32_t end, slice text)
{
    while (first < end) {
        uint32_t middle = first + (end - first) / 2;

        if (slice_compare(dictionary_get(strings, middle), text) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}
