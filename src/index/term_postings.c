#include "index/term_postings.h"

#include "index/segment_format.h"
#include "index/term_reader.h"
#include "store/dictionary.h"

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

typedef struct inverted_terms {
    inverted_lists of_runs;
    inverted_lists of_offers;
    size_t offer_count;
} inverted_terms;

/* One that many variants differ in, such as a colour, is posted by offer alone. A search then has
 * one set to read, and no runs to turn into offers. */
static bool is_only_by_offer(const inverted_terms *all, uint32_t term)
{
    return postings_are_frequent(count_of_term(&all->of_offers, term), all->offer_count);
}

static size_t count_by_run(const inverted_terms *all, uint32_t term)
{
    return is_only_by_offer(all, term) ? 0 : count_of_term(&all->of_runs, term);
}

static void write_run_postings(container_writer *file, const term_occurrences *given,
                               const inverted_terms *all, const dictionary_source *terms)
{
    postings_writer written = {.offer_count = given->run_sizes.count, .has_impacts = true};

    for (size_t i = 0; i < terms->count; i++)
        postings_writer_add(&written, all->of_runs.postings + all->of_runs.starts[terms->order[i]],
                            count_by_run(all, terms->order[i]));
    postings_writer_finish(&written, file, SEGMENT_RUN_POSTINGS);
}

/* The term's postings with those of its runs among them, by offer. Returns how many. */
static size_t spread_term(uint32_t *out, const term_occurrences *given, const inverted_terms *all,
                          uint32_t term)
{
    const uint32_t *own = all->of_offers.postings + all->of_offers.starts[term];
    const uint32_t *own_end = own + count_of_term(&all->of_offers, term);
    const uint32_t *runs = all->of_runs.postings + all->of_runs.starts[term];
    size_t count = 0;

    for (size_t i = 0, run = 0, start = 0; i < count_of_term(&all->of_runs, term); i++) {
        for (; run < runs[i] >> IMPACT_BITS; run++)
            start += given->run_sizes.items[run];
        while (own < own_end && *own >> IMPACT_BITS < start)
            out[count++] = *own++;
        for (size_t at = 0; at < given->run_sizes.items[run]; at++)
            out[count++] = posting_of(start + at, (uint8_t)runs[i]);
    }
    while (own < own_end)
        out[count++] = *own++;
    return count;
}

static void write_offer_postings(container_writer *file, const term_occurrences *given,
                                 const inverted_terms *all, const dictionary_source *terms)
{
    postings_writer written = {.offer_count = all->offer_count, .has_impacts = true};
    uint32_t *spread = NEW_ARRAY(uint32_t, all->offer_count);

    for (size_t i = 0; i < terms->count; i++) {
        uint32_t term = terms->order[i];

        if (is_only_by_offer(all, term))
            postings_writer_add(&written, spread, spread_term(spread, given, all, term));
        else
            postings_writer_add(&written, all->of_offers.postings + all->of_offers.starts[term],
                                count_of_term(&all->of_offers, term));
    }
    postings_writer_finish(&written, file, SEGMENT_OFFER_POSTINGS);
    free(spread);
}

static void write_common_terms(container_writer *file, const term_occurrences *given,
                               const inverted_terms *inverted, const dictionary_source *terms)
{
    const inverted_lists *of_runs = &inverted->of_runs;
    VECTOR(common_term) all = {0};

    for (uint32_t i = 0; i < terms->count; i++) {
        const uint32_t *runs = of_runs->postings + of_runs->starts[terms->order[i]];
        size_t count = count_by_run(inverted, terms->order[i]);
        common_term added = {i, 0};

        if (count < COMMON_TERM_RUNS)
            continue;
        for (size_t at = 0; at < count; at++)
            added.offers += given->run_sizes.items[runs[at] >> IMPACT_BITS];
        VECTOR_PUSH(&all, added);
    }

    size_t slot_count = all.count + all.count / 2;
    common_term *slots = NEW_ARRAY(common_term, slot_count);

    for (size_t i = 0; i < all.count; i++) {
        size_t at = common_term_home(all.items[i].number, slot_count);

        while (slots[at].offers != 0)
            at = (at + 1) % slot_count;
        slots[at] = all.items[i];
    }
    container_write_section(file, SEGMENT_COMMON_TERMS, slots, slot_count * sizeof *slots);
    free(slots);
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

void term_postings_write(container_writer *file, const term_occurrences *given,
                         const string_table *numbered)
{
    size_t term_count = string_table_count(numbered);
    inverted_lists of_runs = invert(&given->of_runs, term_count);
    inverted_lists of_offers = invert(&given->of_offers, term_count);
    inverted_terms all = {of_runs, of_offers, given->of_offers.ends.count};
    dictionary_source terms = {0, string_table_getter, numbered, .hashed = true};
    uint32_t *order = sort_used_terms(&terms.count, numbered, &of_runs, &of_offers);

    ASSERT(term_count <= UINT32_MAX >> IMPACT_BITS);
    terms.order = order;
    write_run_postings(file, given, &all, &terms);
    write_offer_postings(file, given, &all, &terms);
    write_common_terms(file, given, &all, &terms);
    dictionary_write(file, SEGMENT_TERMS, &terms);
    memory_free_large(of_runs.postings, posting_bytes(&given->of_runs));
    free(of_runs.starts);
    memory_free_large(of_offers.postings, posting_bytes(&given->of_offers));
    free(of_offers.starts);
    free(order);
}
