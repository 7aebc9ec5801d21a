#include "index/term_holders.h"

#include "index/generation.h"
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

static void add_strong(uint64_t *bits, size_t words, holders found, uint8_t least_impact)
{
    if (least_impact <= 1)
        holders_add_to(bits, words, found);
    else if (found.bits != NULL)
        kernels_best()->add_strong(bits, found.bits, words, found.impacts, found.count,
                                   least_impact);
    else
        for (size_t i = 0; i < found.count; i++)
            bits[found.list[i] / WORD_BITS] |= (uint64_t)(found.impacts[i] >= least_impact)
                                               << found.list[i] % WORD_BITS;
}

static void add_runs(uint64_t *bits, const segment *self, holders runs, uint8_t least_impact)
{
    uint64_t chosen[SEGMENT_MAX_WORDS];
    size_t run_words = bitset_words(self->run_count);

    if (runs.bits != NULL && least_impact <= 1) {
        kernels_best()->add_runs(bits, self->words, runs.bits, run_words, self->run_ends);
    } else if (runs.bits != NULL || runs.count >= COMMON_TERM_RUNS) {
        bitset_clear(chosen, run_words);
        add_strong(chosen, run_words, runs, least_impact);
        kernels_best()->add_runs(bits, self->words, chosen, run_words, self->run_ends);
    } else {
        for (size_t i = 0; i < runs.count; i++) {
            if (least_impact <= 1 || runs.impacts[i] >= least_impact)
                run_add_offers(bits, self, runs.list[i]);
        }
    }
}

void term_holders_add_to(uint64_t *bits, const segment *self, const term_holders *found,
                         uint8_t least_impact)
{
    add_runs(bits, self, found->runs, least_impact);
    add_strong(bits, self->words, found->offers, least_impact);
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
    add_runs(bits, self, runs, 0);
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
