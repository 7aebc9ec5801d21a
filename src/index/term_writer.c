#include "index/term_writer.h"

#include "index/kernels.h"
#include "index/term_postings.h"
#include "store/dictionary.h"

struct term_writer {
    term_reader *reader;
    occurrence_lists pending; /* the offers of the latest run */
    term_occurrences ended;   /* those of the runs before */
    VECTOR(uint32_t) differences;
    VECTOR(text_lengths) lengths;
    text_lengths shortest;
};

term_writer *term_writer_new(term_reader *reader)
{
    term_writer *writer = NEW(term_writer);

    term_reader_leave_out_ids(reader);
    writer->reader = reader;
    writer->shortest = (text_lengths){UINT8_MAX, UINT8_MAX};
    return writer;
}

static void free_lists(occurrence_lists *lists)
{
    free(lists->items.items);
    free(lists->ends.items);
}

void term_writer_free(term_writer *writer)
{
    if (writer == NULL)
        return;
    free_lists(&writer->pending);
    free_lists(&writer->ended.of_runs);
    free_lists(&writer->ended.of_offers);
    free(writer->differences.items);
    free(writer->ended.run_sizes.items);
    free(writer->lengths.items);
    free(writer);
}

static size_t list_start(const occurrence_lists *lists, size_t number)
{
    return number > 0 ? lists->ends.items[number - 1] : 0;
}

/* Adds a list of those of `given` that differ among the run's offers, or of those that do not. */
static void add_chosen(occurrence_lists *lists, const uint32_t *given, size_t count,
                       const uint32_t *differences, bool that_differ)
{
    VECTOR_RESERVE(&lists->items, count + 1);

    uint32_t *next = lists->items.items + lists->items.count;

    for (size_t i = 0; i < count; i++) {
        *next = given[i];
        next += (differences[i] != 0) == that_differ;
    }
    lists->items.count = (size_t)(next - lists->items.items);
    VECTOR_PUSH(&lists->ends, (uint32_t)lists->items.count);
}

/* For each place in the pending offers' lists: zero if all of them have the same there. A term
 * that they share at different places is missed, which costs only room. */
static const uint32_t *find_differences(term_writer *writer)
{
    const occurrence_lists *pending = &writer->pending;
    const uint32_t *first = pending->items.items;
    size_t shortest = SIZE_MAX;
    size_t longest = 0;

    for (size_t i = 0; i < pending->ends.count; i++) {
        shortest = MINIMUM(shortest, pending->ends.items[i] - list_start(pending, i));
        longest = MAXIMUM(longest, pending->ends.items[i] - list_start(pending, i));
    }
    VECTOR_RESERVE(&writer->differences, longest + 1);

    uint32_t *restrict differences = writer->differences.items;

    for (size_t at = 0; at < longest; at++)
        differences[at] = at >= shortest;
    for (size_t i = 1; i < pending->ends.count; i++) {
        const uint32_t *other = first + list_start(pending, i);

        for (size_t at = 0; at < shortest; at++)
            differences[at] |= first[at] ^ other[at];
    }
    return differences;
}

static void end_run(term_writer *writer)
{
    occurrence_lists *pending = &writer->pending;

    if (pending->ends.count == 0)
        return;

    const uint32_t *differences = find_differences(writer);

    add_chosen(&writer->ended.of_runs, pending->items.items, pending->ends.items[0], differences,
               false);
    for (size_t i = 0; i < pending->ends.count; i++) {
        size_t start = list_start(pending, i);
        size_t count = pending->ends.count > 1 ? pending->ends.items[i] - start : 0;

        add_chosen(&writer->ended.of_offers, pending->items.items + start, count, differences,
                   true);
    }
    VECTOR_PUSH(&writer->ended.run_sizes, (uint16_t)pending->ends.count);
    pending->items.count = 0;
    pending->ends.count = 0;
}

static void add_lengths(term_writer *writer, offer_terms read)
{
    size_t steps =
        (read.description_words + DESCRIPTION_WORDS_PER_STEP - 1) / DESCRIPTION_WORDS_PER_STEP;
    text_lengths own = {(uint8_t)MINIMUM(read.title_words, UINT8_MAX),
                        (uint8_t)MINIMUM(steps, UINT8_MAX)};

    VECTOR_PUSH(&writer->lengths, own);
    writer->shortest.title = MINIMUM(writer->shortest.title, own.title);
    if (own.description > 0)
        writer->shortest.description = MINIMUM(writer->shortest.description, own.description);
}

void term_writer_add(term_writer *writer, const offer *item, bool starts_run)
{
    occurrence_lists *pending = &writer->pending;
    offer_terms read = term_reader_read(writer->reader, item);

    if (starts_run)
        end_run(writer);
    VECTOR_RESERVE(&pending->items, read.count + 1);
    memcpy(pending->items.items + pending->items.count, read.occurrences,
           read.count * sizeof *read.occurrences);
    pending->items.count += read.count;
    VECTOR_PUSH(&pending->ends, (uint32_t)pending->items.count);
    add_lengths(writer, read);
}

size_t term_writer_bytes(const term_writer *writer)
{
    size_t count = writer->pending.items.count + writer->ended.of_runs.items.count +
                   writer->ended.of_offers.items.count;

    return count * 3 * sizeof(uint32_t) + term_reader_bytes(writer->reader);
}

static void write_lexicon(container_writer *file, const term_memo *memo)
{
    VECTOR(uint32_t) used = {0};
    VECTOR(uint32_t) named = {0};

    for (uint32_t entry = 0; entry < memo->named.count; entry++) {
        if (!memo->is_used.items[entry])
            continue;
        VECTOR_PUSH(&used, entry);
        VECTOR_PUSH(&named, memo->named.items[entry]);
    }
    dictionary_write(file, SEGMENT_WORDS,
                     &(dictionary_source){used.count, string_table_getter, &memo->entries,
                                          used.items, .hashed = false});
    container_write_section(file, SEGMENT_WORDS_NAMED, named.items, named.count * sizeof(uint32_t));
    free(used.items);
    free(named.items);
}

static void write_lengths(container_writer *file, const text_lengths *lengths, size_t count)
{
    uint8_t shortest[KERNEL_MAX_WORDS * sizeof(uint64_t)];
    size_t size = bitset_words(count) * sizeof(uint64_t);

    memset(shortest, UINT8_MAX, size);
    for (size_t i = 0; i < count; i++)
        shortest[i / OCTET] = MINIMUM(shortest[i / OCTET], lengths[i].title);
    container_write_section(file, SEGMENT_SHORTEST_TITLES, shortest, size);
    container_write_section(file, SEGMENT_LENGTHS, lengths, count * sizeof *lengths);
}

void term_writer_finish(term_writer *writer, segment_summary *summary, container_writer *file)
{
    const term_memo *memo = term_reader_memo(writer->reader);

    end_run(writer);
    summary->shortest_title = writer->shortest.title;
    summary->shortest_description = writer->shortest.description;
    term_postings_write(file, &writer->ended, &memo->terms);
    write_lexicon(file, memo);
    write_lengths(file, writer->lengths.items, writer->lengths.count);
}
