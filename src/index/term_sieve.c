#include "index/term_sieve.h"

static void keep_runs(term_sieve *sieve, search *self, const found_term *terms, size_t count,
                      uint8_t least_impact)
{
    size_t words = bitset_words(self->segment->run_count);
    uint64_t *held = search_take_bits(self);

    bitset_clear(held, words);
    for (size_t i = 0; i < count; i++)
        holders_add_strong(held, words, terms[i].in_part[self->part_number].runs, least_impact);
    if (sieve->runs == NULL) {
        sieve->runs = held;
        return;
    }
    sieve->is_empty = !self->run->intersect(sieve->runs, held, words);
    search_return_bits(self, held);
}

void term_sieve_keep(term_sieve *sieve, search *self, const found_term *terms, size_t count,
                     uint8_t least_impact)
{
    size_t by_offer = 0;

    if (sieve->is_empty)
        return;
    for (size_t i = 0; i < count; i++)
        by_offer += terms[i].in_part[self->part_number].offers.count;
    if (by_offer == 0) {
        keep_runs(sieve, self, terms, count, least_impact);
        return;
    }

    uint64_t *held = search_take_bits(self);

    bitset_clear(held, self->segment->words);
    for (size_t i = 0; i < count; i++)
        term_holders_add_to(held, self->segment, &terms[i].in_part[self->part_number],
                            least_impact);
    sieve->is_empty = !self->run->intersect(sieve->offers, held, self->segment->words);
    search_return_bits(self, held);
}

bool term_sieve_finish(term_sieve *sieve, search *self)
{
    size_t words = self->segment->words;

    if (sieve->runs != NULL && !sieve->is_empty) {
        uint64_t *held = search_take_bits(self);

        bitset_clear(held, words);
        segment_add_runs(held, self->segment, sieve->runs);
        sieve->is_empty = !self->run->intersect(sieve->offers, held, words);
        search_return_bits(self, held);
    }
    if (sieve->runs != NULL)
        search_return_bits(self, sieve->runs);
    if (sieve->is_empty)
        bitset_clear(sieve->offers, words);
    return !sieve->is_empty;
}
