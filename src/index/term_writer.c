#include "index/term_writer.h"

#include "index/kernels.h"
#include "store/dictionary.h"

/* The occurrences of one offer or run after another. */
typedef struct occurrence_lists {
    VECTOR(uint32_t) items;
    VECTOR(uint32_t) ends;
} occurrence_lists;

struct term_writer {
    term_reader *reader;
    occurrence_lists pending; /* the offers of the latest run */
    occurrence_lists of_runs;
    occurrence_lists of_offers;
    VECTOR(uint32_t) differences;
    VECTOR(uint16_t) run_sizes;
    VECTOR(text_lengths) lengths;
    text_lengths shortest;
};

term_writer *term_writer_new(term_reader *reader)
{
    term_writer *writer = NEW(term_writer);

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
    free_lists(&writer->of_runs);
    free_lists(&writer->of_offers);
    free(writer->differences.items);
    free(writer->run_sizes.items);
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

    add_chosen(&writer->of_runs, pending->items.items, pending->ends.items[0], differences, false);
    for (size_t i = 0; i < pending->ends.count; i++) {
        size_t start = list_start(pending, i);
        size_t count = pending->ends.count > 1 ? pending->ends.items[i] - start : 0;

        add_chosen(&writer->of_offers, pending->items.items + start, count, differences, true);
    }
    VECTOR_PUSH(&writer->run_sizes, (uint16_t)pending->ends.count);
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
    size_t count =
        writer->pending.items.count + writer->of_runs.items.count + writer->of_offers.items.count;

    return count * 3 * sizeof(uint32_t) + term_reader_bytes(writer->reader);
}

/* Postings term after term, in the order of their numbers. */
typedef struct inverted_lists {
    uint32_t *postings;
    uint32_t *starts; /* and the end */
} inverted_lists;

static size_t posting_bytes(const occurrence_lists *lists)
{
    return (lists->items.count + 1) * sizeof(uint32_t);
}

static inverted_lists invert(const occurrence_lists *lists, size_t term_count)
{
    const uint32_t *items = lists->items.items;
    inverted_lists out = {memory_large(posting_bytes(lists)), NEW_ARRAY(uint32_t, term_count + 2)};
    uint32_t *next = out.starts + 1;

    for (size_t at = 0; at < lists->items.count; at++)
        next[(items[at] >> IMPACT_BITS) + 1]++;
    for (size_t term = 0; term < term_count; term++)
        next[term + 1] += next[term];
    for (size_t number = 0, at = 0; number < lists->ends.count; number++) {
        for (size_t end = lists->ends.items[number]; at < end; at++)
            out.postings[next[items[at] >> IMPACT_BITS]++] = posting_of(number, (uint8_t)items[at]);
    }
    return out;
}

static size_t count_of_term(const inverted_lists *lists, uint32_t term)
{
    return lists->starts[term + 1] - lists->starts[term];
}

static void write_postings(container_writer *file, size_t section, const inverted_lists *lists,
                           size_t holder_count, const dictionary_source *terms)
{
    postings_writer written = {.offer_count = holder_count, .has_impacts = true};

    for (size_t i = 0; i < terms->count; i++)
        postings_writer_add(&written, lists->postings + lists->starts[terms->order[i]],
                            count_of_term(lists, terms->order[i]));
    postings_writer_finish(&written, file, section);
}

static void write_common_terms(container_writer *file, const term_writer *writer,
                               const inverted_lists *of_runs, const dictionary_source *terms)
{
    VECTOR(common_term) all = {0};

    for (uint32_t i = 0; i < terms->count; i++) {
        const uint32_t *runs = of_runs->postings + of_runs->starts[terms->order[i]];
        size_t count = count_of_term(of_runs, terms->order[i]);
        common_term added = {i, 0};

        if (count < COMMON_TERM_RUNS)
            continue;
        for (size_t at = 0; at < count; at++)
            added.offers += writer->run_sizes.items[runs[at] >> IMPACT_BITS];
        VECTOR_PUSH(&all, added);
    }
    container_write_section(file, SEGMENT_COMMON_TERMS, all.items, all.count * sizeof *all.items);
    free(all.items);
}

static slice term_by_place(const void *terms, uint32_t place)
{
    const dictionary_source *listed = terms;

    return listed->get(listed->context, listed->order[place]);
}

/* The memo also has terms of earlier segments, and those for names of tokens that no name has. The
 * caller frees the result. */
static uint32_t *sort_used_terms(size_t *count, const string_table *numbered,
                                 const inverted_lists *of_runs, const inverted_lists *of_offers)
{
    VECTOR(uint32_t) used = {0};

    for (uint32_t term = 0; term < string_table_count(numbered); term++) {
        if (count_of_term(of_runs, term) + count_of_term(of_offers, term) > 0)
            VECTOR_PUSH(&used, term);
    }

    uint32_t *order = string_sort(
        used.count, term_by_place,
        &(dictionary_source){used.count, string_table_getter, numbered, .order = used.items});

    for (size_t i = 0; i < used.count; i++)
        order[i] = used.items[order[i]];
    *count = used.count;
    free(used.items);
    return order;
}

static void write_terms(container_writer *file, const term_writer *writer,
                        const string_table *numbered)
{
    size_t term_count = string_table_count(numbered);
    inverted_lists of_runs = invert(&writer->of_runs, term_count);
    inverted_lists of_offers = invert(&writer->of_offers, term_count);
    dictionary_source terms = {0, string_table_getter, numbered, .hashed = true};
    uint32_t *order = sort_used_terms(&terms.count, numbered, &of_runs, &of_offers);

    ASSERT(term_count <= UINT32_MAX >> IMPACT_BITS);
    terms.order = order;
    write_postings(file, SEGMENT_RUN_POSTINGS, &of_runs, writer->run_sizes.count, &terms);
    write_postings(file, SEGMENT_OFFER_POSTINGS, &of_offers, writer->lengths.count, &terms);
    write_common_terms(file, writer, &of_runs, &terms);
    dictionary_write(file, SEGMENT_TERMS, &terms);
    memory_free_large(of_runs.postings, posting_bytes(&writer->of_runs));
    free(of_runs.starts);
    memory_free_large(of_offers.postings, posting_bytes(&writer->of_offers));
    free(of_offers.starts);
    free(order);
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
    write_terms(file, writer, &memo->terms);
    write_lexicon(file, memo);
    write_lengths(file, writer->lengths.items, writer->lengths.count);
}
