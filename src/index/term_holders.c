#include "index/term_holders.h"

#include "base/prefetch.h"
#include "index/kernels.h"

term_holders segment_term_at(const segment *self, uint32_t number)
{
    return (term_holders){postings_get(&self->run_postings, number),
                          postings_get(&self->offer_postings, number)};
}

term_holders segment_term(const segment *self, slice term)
{
    uint32_t number;

    return dictionary_find(&number, &self->terms, term) ? segment_term_at(self, number)
                                                        : (term_holders){0};
}

void segment_spread_runs(uint64_t *out, const segment *self, const uint64_t *runs)
{
    enum { FEW_RUNS = 384 };
    const kernels *run = kernels_best();
    size_t words = bitset_words(self->run_count);
    uint16_t listed[FEW_RUNS + KERNEL_SLACK];
    uint16_t unused[SEGMENT_MAX_WORDS];

    if (self->run_count == self->count) {
        bitset_copy(out, runs, words);
    } else if (run->count_common(runs, runs, words) > MINIMUM(FEW_RUNS, self->words / 2)) {
        run->spread_runs(out, self->words, runs, words, self->run_ends);
    } else {
        size_t count = run->list(listed, unused, runs, words);

        for (size_t i = 0; i < count; i++)
            prefetch(&self->run_starts[listed[i]]);
        bitset_clear(out, self->words);
        for (size_t i = 0; i < count; i++)
            run_add_offers(out, self, listed[i]);
    }
}

void term_holders_add_to(uint64_t *bits, const segment *self, const term_holders *found,
                         uint8_t least_impact)
{
    uint64_t runs[SEGMENT_MAX_WORDS];
    uint64_t offers[SEGMENT_MAX_WORDS];

    if (found->runs.count > 0) {
        bitset_clear(runs, bitset_words(self->run_count));
        holders_add_strong(runs, bitset_words(self->run_count), found->runs, least_impact);
        segment_spread_runs(offers, self, runs);
        kernels_best()->unite(bits, offers, self->words);
    }
    holders_add_strong(bits, self->words, found->offers, least_impact);
}

static int compare_term_numbers(const void *wanted, const void *listed)
{
    return COMPARE(*(const uint32_t *)wanted, ((const common_term *)listed)->number);
}

static size_t count_in_listed_runs(const segment *self, holders runs, const uint64_t *among)
{
    size_t count = 0;

    for (size_t i = 0; i < runs.count; i++) {
        const uint16_t *run = self->run_starts + runs.list[i];

        for (size_t at = run[0]; at < run[1]; at++)
            count += among == NULL || bitset_has(among, at);
    }
    return count;
}

static size_t count_in_runs(const segment *self, uint32_t term, holders runs, const uint64_t *among)
{
    uint64_t bits[SEGMENT_MAX_WORDS];

    if (runs.count < COMMON_TERM_RUNS && runs.bits == NULL)
        return count_in_listed_runs(self, runs, among);

    const common_term *known = among != NULL
                                   ? NULL
                                   : bsearch(&term, self->common_terms, self->common_term_count,
                                             sizeof *known, compare_term_numbers);

    if (known != NULL)
        return known->offers;
    bitset_clear(bits, self->words);
    term_holders_add_to(bits, self, &(term_holders){.runs = runs}, 0);
    return kernels_best()->count_common(bits, among != NULL ? among : bits, self->words);
}

size_t segment_count_term(const segment *self, slice term, const uint64_t *among)
{
    uint32_t number;

    if (!dictionary_find(&number, &self->terms, term))
        return 0;

    term_holders found = segment_term_at(self, number);

    return count_in_runs(self, number, found.runs, among) +
           holders_count_among(found.offers, among, self->words);
}

/* Where few offers are deleted, taking those off is less work than counting the rest. */
static size_t count_live_in_runs(const generation_part *part, uint32_t term, holders runs)
{
    const segment *offers = part->segment;
    size_t words = bitset_words(offers->run_count);
    uint64_t listed[SEGMENT_MAX_WORDS];

    if (part->lost == NULL || runs.count < COMMON_TERM_RUNS)
        return count_in_runs(offers, term, runs, part->live);
    if (runs.bits == NULL) {
        bitset_clear(listed, words);
        holders_add_to(listed, words, runs);
        runs.bits = listed;
    }

    size_t count = count_in_runs(offers, term, runs, NULL);

    for (size_t i = 0, lost = offers->count - part->live_count; i < lost; i++)
        count -= bitset_has(runs.bits, part->lost[i]);
    return count;
}

size_t part_count_term(const generation_part *part, slice term)
{
    uint32_t number;

    if (!dictionary_find(&number, &part->segment->terms, term))
        return 0;

    term_holders found = segment_term_at(part->segment, number);

    return count_live_in_runs(part, number, found.runs) +
           holders_count_among(found.offers, part->live, part->segment->words);
}
