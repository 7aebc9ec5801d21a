#include "index/term_holders.h"

#include "base/prefetch.h"
#include "index/id_terms.h"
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

void segment_prefetch_term(const segment *self, uint64_t hash, int step)
{
    uint32_t number;

    dictionary_prefetch(&self->terms, hash, step);
    if (step > 0 && dictionary_guess(&number, &self->terms, hash)) {
        postings_prefetch(&self->run_postings, number, step - 1);
        postings_prefetch(&self->offer_postings, number, step - 1);
        prefetch(self->common_terms + common_term_home(number, self->common_term_slots));
    }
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

void term_holders_add_to(uint64_t *bits, const segment *self, const term_holders *found)
{
    uint64_t runs[SEGMENT_MAX_WORDS];
    uint64_t offers[SEGMENT_MAX_WORDS];

    if (found->runs.count > 0) {
        bitset_clear(runs, bitset_words(self->run_count));
        holders_add_to(runs, bitset_words(self->run_count), found->runs);
        segment_spread_runs(offers, self, runs);
        kernels_best()->unite(bits, offers, self->words);
    }
    holders_add_to(bits, self->words, found->offers);
}

/* The offers of its runs, or zero if it is no common term. */
static size_t count_common_term(const segment *self, uint32_t number)
{
    size_t count = self->common_term_slots;
    size_t at = common_term_home(number, count);

    for (size_t left = count; left > 0 && self->common_terms[at].offers != 0; left--) {
        if (self->common_terms[at].number == number)
            return self->common_terms[at].offers;
        at = at + 1 < count ? at + 1 : 0;
    }
    return 0;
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

    size_t known = among == NULL ? count_common_term(self, term) : 0;

    if (known > 0)
        return known;
    bitset_clear(bits, self->words);
    term_holders_add_to(bits, self, &(term_holders){.runs = runs});
    return kernels_best()->count_common(bits, among != NULL ? among : bits, self->words);
}

/* False, at little cost, unless the term is an offer's id. */
static bool count_with_ids(size_t *out, const segment *self, slice term, const uint64_t *among)
{
    uint64_t bits[SEGMENT_MAX_WORDS];

    if (!id_terms_find(bits, self, term))
        return false;

    term_holders stored = segment_term(self, term);

    term_holders_add_to(bits, self, &stored);
    *out = kernels_best()->count_common(bits, among != NULL ? among : bits, self->words);
    return true;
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

/* `part` is NULL unless `among` is its live offers. */
static size_t count_term(const segment *self, slice term, const uint64_t *among,
                         const generation_part *part)
{
    uint32_t number;
    size_t count;

    if (count_with_ids(&count, self, term, among))
        return count;
    if (!dictionary_find(&number, &self->terms, term))
        return 0;

    term_holders found = segment_term_at(self, number);

    count = part != NULL ? count_live_in_runs(part, number, found.runs)
                         : count_in_runs(self, number, found.runs, among);
    return count + holders_count_among(found.offers, among, self->words);
}

size_t segment_count_term(const segment *self, slice term, const uint64_t *among)
{
    return count_term(self, term, among, NULL);
}

size_t part_count_term(const generation_part *part, slice term)
{
    return count_term(part->segment, term, part->live, part);
}
